import { type Labeller, labellerFor, type StatusEntry, type StatusReply } from '@muster/payload';
import { printable } from '../terminal/printable.ts';
import { alignRow, COLUMN_GAP, columnWidths, hang, type Screen } from '../terminal/screen.ts';
import { caveats, counted, paintActivity, quietFor, remarks, spaced, treePhrase, workPhrase } from './phrases.ts';
import { BEYOND_SCOPE } from './read.ts';

const HEADINGS = ['AGENT', 'ACTIVITY', 'QUIET', 'WORK ITEM', 'FILES'] as const;
const WORK_COLUMN = HEADINGS.indexOf('WORK ITEM');
const NARROWEST_WORK = 16;

type Row = [name: string, activity: string, quiet: string, work: string, files: string];

function cells(entry: StatusEntry, label: Labeller, { colors }: Screen): Row {
  const activity = paintActivity(entry.activity, spaced(entry.activity), colors);
  return [colors.bold(printable(label(entry))), activity, quietFor(entry), workPhrase(entry), treePhrase(entry.repo)];
}

function headline({ total, counts, coverage }: StatusReply, { colors }: Screen): string {
  if (total === 0) return 'No agents yet. Run `muster connect` in a checkout, or report with `muster report`.';
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  const parts = present.map(([activity, count]) => paintActivity(activity, `${count} ${spaced(activity)}`, colors));
  const deeper = BEYOND_SCOPE.exec(coverage.note)?.[1];
  return `${counted(total, 'agent')}: ${parts.join(', ')}${deeper ? `. --all adds ${deeper} below other Leads.` : ''}`;
}

/** Only the work item's title gives way to a narrow screen. Where that is not enough there are no columns. */
function fitColumns(rows: string[][], width: number): number[] | undefined {
  const widths = columnWidths(rows);
  const excess = widths.reduce((sum, each) => sum + each + COLUMN_GAP.length, -COLUMN_GAP.length) - width;
  if (excess <= 0) return widths;
  const work = (widths[WORK_COLUMN] ?? 0) - excess;
  return work >= NARROWEST_WORK ? widths.with(WORK_COLUMN, work) : undefined;
}

function stacked([name, activity, quiet, work, files]: Row, width: number): string[] {
  return [
    hang('', `${name}  ${activity}${quiet === '-' ? '' : `, quiet ${quiet}`}`, width),
    ...(work === '-' ? [] : [hang('  work:  ', work, width)]),
    hang('  files: ', files, width),
  ];
}

export function teamTable(reply: StatusReply, screen: Screen): string {
  const { width, colors } = screen;
  const label = labellerFor(reply.subordinates);
  const agents = reply.subordinates.map((entry) => ({ entry, row: cells(entry, label, screen) }));
  const widths = fitColumns([[...HEADINGS], ...agents.map(({ row }) => row)], width);
  const body = agents.flatMap(({ entry, row }) => [
    ...(widths ? [alignRow(row, widths)] : stacked(row, width)),
    ...remarks(entry, reply.asOf, colors).map((remark) => hang('  ! ', remark, width)),
  ]);
  const headings = widths ? [colors.dim(alignRow([...HEADINGS], widths))] : [];
  const top = [hang('', headline(reply, screen), width), ...caveats(reply, screen)];
  return [...top, ...(agents.length > 0 ? ['', ...headings, ...body] : [])].join('\n');
}
