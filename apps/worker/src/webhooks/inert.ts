import { shorten } from '@muster/domain';

const MOST_CHARS = 300;
const ZERO_WIDTH_SPACE = '\u200b';
/** Chat services make mentions and links of bare `@here`, `scheme:` and `example.com` too. */
const STARTS_A_LINK = /[@.:](?=\S)/g;

/** An agent's text as one short line in which Slack finds no mention, link or markup. */
export function inert(text: string): string {
  return shorten(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' '), MOST_CHARS)
    .replace(STARTS_A_LINK, `$&${ZERO_WIDTH_SPACE}`)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
