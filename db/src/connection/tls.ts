import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** The URL with which the driver treats TLS as psql does. Left alone, it takes every `sslmode` for `verify-full`. */
export function withPsqlTls(url: string, env: NodeJS.ProcessEnv = process.env): string {
  const [address, query] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  const mode = parameters.get('sslmode') ?? env.PGSSLMODE ?? '';
  if (!['prefer', 'require', 'verify-ca', 'verify-full'].includes(mode)) return url;

  const usualRoot = join(homedir(), '.postgresql', 'root.crt');
  const root = parameters.get('sslrootcert') || env.PGSSLROOTCERT || (existsSync(usualRoot) ? usualRoot : undefined);
  // A public authority signs for anyone, so there the host's name must be checked too.
  const trustsPublic = root === 'system' || (!root && mode === 'verify-ca');
  parameters.set('sslmode', trustsPublic ? 'verify-full' : mode);
  parameters.set('uselibpqcompat', 'true');
  if (root && !trustsPublic) parameters.set('sslrootcert', root);
  else parameters.delete('sslrootcert');
  return `${address}?${parameters}`;
}
