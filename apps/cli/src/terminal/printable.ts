const DRIVES_A_TERMINAL = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** One line of someone else's text, with nothing left in it that a terminal would obey. */
export const printable = (text: string): string => text.replace(/[\t\n\r]+/g, ' ').replace(DRIVES_A_TERMINAL, '\ufffd');

/** The same JSON value. `JSON.stringify` escapes only the first 32 control characters. */
export const printableJson = (json: string): string =>
  json.replace(DRIVES_A_TERMINAL, (char) =>
    char < ' ' ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
