/**
 * Raise it when the fold or the rendering gives other rows for the same log. Workers leave a generation of another
 * version alone, and rebuild it.
 */
export const FOLD_VERSION = 1;
