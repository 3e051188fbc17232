export type OperationsTables = Record<never, never>;
