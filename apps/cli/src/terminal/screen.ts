import truncate from 'cli-truncate';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Screen {
  /** Infinity for a pipe, where nothing is cut. */
  width: number;
  colors: Colors;
}

export function currentScreen(): Screen {
  const { isTTY, columns } = process.stdout;
  const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
  const wantsColor = FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY === true && TERM !== 'dumb';
  const width = isTTY ? Math.max(20, columns || Number(COLUMNS) || 80) : Number.POSITIVE_INFINITY;
  return { width, colors: picocolors.createColors(wantsColor && !NO_COLOR) };
}

/** Wraps `text` after `lead`, and lines the rest up under its start. */
export function hang(lead: string, text: string, width: number): string {
  const indent = stringWidth(lead);
  if (indent + stringWidth(text) <= width) return lead + text;
  return lead + wrapAnsi(text, width - indent, { hard: true }).replaceAll('\n', `\n${' '.repeat(indent)}`);
}

export const COLUMN_GAP = '  ';

export function columnWidths(rows: string[][]): number[] {
  return (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  );
}

export function alignRow(row: string[], widths: number[]): string {
  const cells = widths.map((width, column) => {
    const cell = truncate(row[column] ?? '', width);
    return cell + ' '.repeat(Math.max(0, width - stringWidth(cell)));
  });
  return cells.join(COLUMN_GAP).trimEnd();
}

export function table(rows: string[][]): string {
  const widths = columnWidths(rows);
  return rows.map((row) => alignRow(row, widths)).join('\n');
}
