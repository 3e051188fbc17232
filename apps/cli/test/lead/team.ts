import { afterAll, beforeAll } from 'vitest';
import { event, serveMuster, type TestMuster } from '../support/index.ts';

export const start = (runId: string, rest = {}) => event('run.started', { runId, objective: 'Fix the cart', ...rest });
export const end = (outcome = 'completed', rest = {}) => event('run.ended', { outcome, ...rest });
export const say = (text: string, role = 'assistant', rest = {}) => event('message.recorded', { role, text, ...rest });
export const act = (kind: string, ok: boolean | null = true) => event('act.recorded', { kind, summary: kind, ok });

/** One server for a test file, and a Lead of its own for each test. */
export function serveForFile() {
  let muster: TestMuster;
  beforeAll(async () => {
    muster = await serveMuster();
  });
  afterAll(() => muster.stop());

  async function team(leadConfig?: object) {
    const lead = await muster.register('Lead', { supervisorId: null, config: leadConfig });
    const hire = (name: string, fields = {}) => muster.register(name, { supervisorId: lead.instanceId, ...fields });
    return { muster, lead, hire };
  }

  async function pair(config?: object) {
    const made = await team();
    const pilot = await made.hire('Shop', { config });
    await pilot.report(event('agent.connected'));
    return { ...made, pilot };
  }

  return { team, pair };
}
