import { parseArgs } from 'node:util';
import { dataDir } from '../delivery/locate.ts';

interface HookArguments {
  client?: string;
  dir: string;
  scope: string;
  wait: boolean;
  /** What a hook hands to the waiter that it leaves behind. */
  session?: string;
  clientPid?: number;
}

/** The words after `muster hook`. Nothing is refused here, since a hook must not fail. */
export function hookArguments(): HookArguments {
  const { values, positionals } = parseArgs({
    args: process.argv.slice(3),
    options: { 'data-dir': { type: 'string' }, scope: { type: 'string', default: 'user' } },
    strict: false,
  });
  const dir = typeof values['data-dir'] === 'string' ? values['data-dir'] : dataDir();
  const clientPid = Number(values['client-pid']) || undefined;
  const session = typeof values.session === 'string' ? values.session : undefined;
  return { session, client: positionals[0], dir, scope: String(values.scope), wait: values.wait === true, clientPid };
}
