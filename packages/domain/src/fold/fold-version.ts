/**
 * Raise it when the fold or the rendering gives other rows for the same log. Workers leave a generation of another
 * version alone, and rebuild it.
 */
export const FOLD_VERSION = 1;

/** Rows of this version or later still serve, marked stale, during that rebuild. Raise it when their layout changes. */
export const OLDEST_READABLE_FOLD_VERSION = 1;
