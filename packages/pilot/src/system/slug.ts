/** The letters and digits of a text, in lower case and joined by hyphens. Nothing where it has none. */
export const slugOf = (text: string): string | undefined =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-');
