/** A request that Muster declines. The message names the field, the cause and the remedy; `code` is stable. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export interface Warning {
  code: string;
  message: string;
}
