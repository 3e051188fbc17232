import type { AgentState } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { Shape } from '../status/rungs.ts';

export function renderConfig(state: AgentState, { particulars, prose }: Shape): object {
  const config = state.config?.config ?? {};
  const mergeAuthority = config.mergeAuthority ?? 'unset';
  if (!particulars) return { mergeAuthority };
  return { mergeAuthority, config: { ...config, instructions: clip(config.instructions, prose) } };
}

/** These go inside `connectivity`, after the fields that presence gives at read time. */
export function renderConnection({ connectivity }: AgentState, { particulars }: Shape): object {
  const { host, engine, version, orders } = connectivity;
  return particulars ? { host, engine, version, orders } : {};
}
