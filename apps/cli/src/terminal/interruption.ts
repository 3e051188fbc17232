/** Ctrl-C ends the work in order, so that it can clear up after itself. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupted.abort());
  return interrupted.signal;
}
