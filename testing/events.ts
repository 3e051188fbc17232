export const event = (type: string, data: object = {}, envelope: object = {}) => ({ type, data, ...envelope });

export const start = (runId = 'r1', rest = {}) => event('run.started', { runId, objective: 'Fix the cart', ...rest });
export const end = (outcome = 'completed', rest = {}) => event('run.ended', { outcome, ...rest });
export const say = (text: string, role = 'assistant', rest = {}) => event('message.recorded', { role, text, ...rest });
export const ask = (question: string) => event('run.paused', { reason: 'question', question });
export const act = (kind: string, ok: boolean | null = true, summary = kind) =>
  event('act.recorded', { kind, summary, ok });
