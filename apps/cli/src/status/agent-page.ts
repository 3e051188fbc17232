import type { FileView, StatusEntry, StatusReply, UsageView } from '@muster/payload';
import { printable } from '../terminal/printable.ts';
import { hang, type Screen } from '../terminal/screen.ts';
import { localTime, timeAndAge } from '../terminal/times.ts';
import {
  actResult,
  caveats,
  itemName,
  paintActivity,
  phrase,
  quietFor,
  remarks,
  spaced,
  treePhrase,
  workPhrase,
} from './phrases.ts';

const LABEL_WIDTH = 11;
const CLASS_NAMES = { inProgress: 'in progress', leftover: 'leftover', unattributed: 'unattributed' };

const andOmitted = (lines: string[] = [], omitted = 0): string[] => [...lines, omitted ? `and ${omitted} more` : ''];

function workLines(entry: StatusEntry, now: string): string[] {
  const item = entry.workItem;
  const source = item?.source && (item.source === 'declared' ? 'declared' : `taken from the ${item.source}`);
  return [
    workPhrase(entry),
    phrase([source, item?.since && `since ${timeAndAge(item.since, now)}`]),
    phrase([item?.url]),
  ];
}

function fileLine(file: FileView, now: string): string {
  const facts = phrase([
    CLASS_NAMES[file.class],
    file.inherited && 'holds earlier edits too',
    file.workItem && `from ${file.workItem}`,
    `changed ${timeAndAge(file.lastChangedAt, now)}`,
  ]);
  return `${printable(file.path)}: ${facts}`;
}

function treeLines({ repo }: StatusEntry, now: string): string[] {
  const where = repo && phrase([repo.githubRepo ?? repo.name, repo.branch], ' on ');
  return [
    treePhrase(repo),
    phrase([where, repo && `seen ${timeAndAge(repo.observedAt, now)}`]),
    ...andOmitted(
      repo?.files?.map((file) => fileLine(file, now)),
      repo?.filesOmitted,
    ),
  ];
}

function historyLines(entry: StatusEntry, now: string): Record<string, string[]> {
  const dated = (at: string | undefined, what: string, text?: string): string =>
    phrase([at && localTime(at, now), phrase([what, text], ': ')], ' ');
  const acts = entry.acts?.map((act) => {
    const marks = phrase([
      actResult(act.ok),
      act.irreversible && 'irreversible',
      act.violation && 'beyond its authority',
    ]);
    return dated(act.at, `${act.kind} (${marks})`, act.summary);
  });
  const runs = entry.runs?.map((run) => dated(run.startedAt, spaced(run.outcome ?? 'open'), run.objective));
  const items = entry.work?.map((item) => dated(item.at, spaced(item.status), itemName(item)));
  return {
    Acts: andOmitted(acts, entry.actsOmitted),
    Runs: andOmitted(runs, entry.runsOmitted),
    Items: andOmitted(items, entry.workOmitted),
  };
}

const orderLine = ({
  orderId,
  kind,
  workItem,
  text,
  awaitsResume,
}: NonNullable<StatusEntry['orders']>[number]): string =>
  phrase([phrase([kind, orderId, workItem, awaitsResume && 'its conversation has ended']), text], ': ');

const usagePhrase = ({ inputTokens, outputTokens, costUsd }: UsageView = {}): string =>
  phrase([
    inputTokens && `${inputTokens.toLocaleString('en')} tokens in`,
    outputTokens && `${outputTokens.toLocaleString('en')} out`,
    costUsd !== undefined && `$${costUsd.toFixed(2)}`,
  ]);

function describe(entry: StatusEntry, now: string, { width, colors }: Screen): string[] {
  const { lastContactAt, engine, host } = entry.connectivity ?? {};
  const activity = paintActivity(entry.activity, spaced(entry.activity), colors);
  const sections = {
    Activity: [
      entry.quietMinutes === undefined ? activity : `${activity}, quiet ${quietFor(entry)}`,
      ...remarks(entry, now, colors),
    ],
    'Work item': workLines(entry, now),
    Objective: [phrase([entry.latest])],
    Orders: andOmitted(entry.orders?.map(orderLine), entry.ordersOmitted),
    Background: andOmitted(entry.background?.map(printable), entry.backgroundOmitted),
    Files: treeLines(entry, now),
    ...historyLines(entry, now),
    Usage: [usagePhrase(entry.usage)],
    Authority: [phrase([entry.mergeAuthority])],
    Contact: [phrase([lastContactAt && timeAndAge(lastContactAt, now), phrase([engine, host], ' on ')])],
  };
  const body = Object.entries(sections).flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, index) => hang(colors.dim((index ? '' : label).padEnd(LABEL_WIDTH)), line, width)),
  );
  return [
    hang('', `${colors.bold(printable(entry.name))}  ${colors.dim(printable(entry.instanceId))}`, width),
    ...body,
  ];
}

export function agentPage(reply: StatusReply, screen: Screen): string {
  const page = reply.subordinates.flatMap((entry) => describe(entry, reply.asOf, screen));
  return [...page, '', ...caveats(reply, screen)].join('\n');
}
