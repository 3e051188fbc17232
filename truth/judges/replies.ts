// What the judges read of the Lead's replies. It is declared here, so that the oracle shares nothing with the product.

export interface FileShown {
  path: string;
  class: string;
  workItem?: string;
  changedBy?: string;
}

export interface CheckoutShown {
  error?: string;
  name?: string;
  path?: string;
  branch?: string;
  dirtyFiles?: number;
  inProgress?: number;
  leftover?: number;
  unattributed?: number;
  unpushed?: number;
  files?: FileShown[];
  filesOmitted?: number;
}

export interface ActShown {
  kind: string;
  summary: string;
  ok: boolean | null;
  repo?: string;
  ref?: string;
}

export interface Entry {
  instanceId: string;
  name: string;
  detail: string;
  activity: string;
  reason?: string;
  conversation?: string;
  workItem?: { key: string; repo?: string } | null;
  lastWorkItem?: { key: string };
  repo?: CheckoutShown | null;
  otherCheckouts?: CheckoutShown[];
  acts?: ActShown[];
  actsCount?: number;
  actsOmitted?: number;
  irreversibleActs?: number;
  warnings?: { code: string }[];
  orders?: { orderId?: string }[];
}

export interface Status {
  total: number;
  roster: Record<string, string[]>;
  stale?: object;
  subordinates: Entry[];
}

export interface WorkStatus {
  stale?: object;
  items: { key: string; repo?: string; delivery: string }[];
}

export const hasWarning = (entry: Entry, code: string): boolean =>
  entry.warnings?.some((warning) => warning.code === code) ?? false;

/** A repository or a ref may be named with its owner or its remote before it. */
export const names = (said: string, name: string): boolean => said === name || said.endsWith(`/${name}`);
