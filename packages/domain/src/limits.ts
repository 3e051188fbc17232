export const LIMITS = {
  requestBytes: 4 * 1024 * 1024,
  eventsPerRequest: 1000,
  filesPerSnapshot: 2000,
  mentions: 10,
  backgroundCommands: 10,
  idChars: 128,
  nameChars: 80,
  pathChars: 4096,
  proseChars: 2000,
  messageChars: 262_144,
  /** An order is an instruction, so it gets more room than a report. */
  orderChars: 32_000,
  /** Coding clients cut a hook's context at 10,000 characters. */
  instructionChars: 8000,
  directReports: 10_000,
  supervisionDepth: 8,
  pendingOrders: 100,
  waitingGoals: 20_000,
  itemsAwaited: 50,
  /** A longer inbox poll is ended early with no orders: proxies cut requests that stay silent. */
  pollMs: 60_000,
} as const;
