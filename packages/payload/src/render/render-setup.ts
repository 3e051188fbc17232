import type { Sections } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { Shape } from '../replies/rungs.ts';
import type { ConnectivityView, EntryFields } from '../replies/status.ts';

export function renderConfig(state: Sections, { particulars, prose }: Shape): EntryFields {
  const config = state.config?.config ?? {};
  const mergeAuthority = config.mergeAuthority ?? 'unset';
  if (!particulars) return { mergeAuthority };
  return { mergeAuthority, config: { ...config, instructions: clip(config.instructions, prose) } };
}

/** These go inside `connectivity`, after the fields that presence gives at read time. */
export function renderConnection({ connectivity }: Sections, { particulars }: Shape): Partial<ConnectivityView> {
  const { host, engine, version, orders } = connectivity;
  return particulars ? { host, engine, version, orders } : {};
}
