import { isIPv4, isIPv6 } from 'node:net';

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 7420;

export const isLoopback = (host: string): boolean =>
  /^(localhost|::1)$/i.test(host) || (isIPv4(host) && host.startsWith('127.'));

/** How programs on this machine reach a server that listens on `host`. */
export function ownUrl(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': DEFAULT_HOST, '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

export function exposureWarning(host: string): string | undefined {
  if (isLoopback(host)) return undefined;
  return (
    `Warning: Muster listens on ${host} and has no TLS, so anyone on the network between can read its tokens and prompts. ` +
    'Use a network that you trust, such as a VPN, or put a TLS proxy in front.'
  );
}
