import type { BriefItem, DigestReply, WholeItem, WorkReply } from '@muster/payload';
import { actResult, caveats, counted, phrase, spaced } from '../status/phrases.ts';
import { alignRow, COLUMN_GAP, columnWidths, hang, type Screen } from '../terminal/screen.ts';
import { localTime, timeAndAge } from '../terminal/times.ts';
import { agentsPhrase, checkPhrase, costPhrase, deliveryPhrase, keyPhrase, tokensPhrase } from './phrases.ts';

const HEADINGS = ['ITEM', 'STATE', 'DELIVERY', 'CHECK', 'COST', 'AGENTS', 'TITLE'];
const NARROWEST_TITLE = 12;
const LABEL_WIDTH = 11;

const tallyPhrase = (counts: Record<string, number>): string =>
  phrase(
    Object.entries(counts).map(([name, count]) => `${count} ${name === 'pr_open' ? 'with a PR open' : spaced(name)}`),
  );

const itemSentence = (item: BriefItem): string =>
  phrase([
    `${phrase([keyPhrase(item), item.title], ' ')}: ${spaced(item.state)}`,
    `${item.delivery === 'none' || item.delivery === 'unknown' ? 'delivery ' : ''}${deliveryPhrase(item)}`,
    item.lastCheck && `check ${checkPhrase(item)}`,
    item.costUsd !== undefined && costPhrase(item),
    `by ${agentsPhrase(item)}${item.detail ? `: ${item.detail}` : ''}`,
  ]);

/** Only the title gives way to a narrow screen. Where that is not enough, each item is a sentence. */
function itemLines(items: BriefItem[], { width, colors }: Screen): string[] {
  const rows = items.map((item) => [
    keyPhrase(item),
    spaced(item.state),
    deliveryPhrase(item),
    checkPhrase(item),
    item.costUsd === undefined ? '-' : costPhrase(item),
    agentsPhrase(item),
    phrase([item.title]),
  ]);
  const widths = columnWidths([HEADINGS, ...rows]);
  const room = widths.slice(0, -1).reduce((left, each) => left - each - COLUMN_GAP.length, width);
  if (room < NARROWEST_TITLE) return items.map((item) => hang('- ', itemSentence(item), width));
  const fitted = widths.with(-1, Math.min(room, widths.at(-1) ?? 0));
  return [colors.dim(alignRow(HEADINGS, fitted)), ...rows.map((row) => alignRow(row, fitted))];
}

export function workTable(reply: WorkReply, screen: Screen): string {
  const { total, counts, deliveries, items, itemsOmitted } = reply;
  if (total === 0) return ['No work items.', ...caveats(reply, screen)].join('\n');
  return [
    hang('', `${counted(total, 'item')}: ${tallyPhrase(counts)}. Delivery: ${tallyPhrase(deliveries)}.`, screen.width),
    ...caveats(reply, screen),
    '',
    ...itemLines(items, screen),
    ...(itemsOmitted ? [`And ${itemsOmitted} older. --all shows them.`] : []),
  ].join('\n');
}

function itemPage(item: WholeItem, now: string, { width, colors }: Screen): string[] {
  const more = (count: number | undefined): string[] => (count ? [`and ${count} more`] : []);
  const { lastCheck, lastAnswer } = item;
  const sections: Record<string, (string | undefined | false)[]> = {
    State: [phrase([spaced(item.state), item.detail], ': ')],
    Delivery: [
      phrase([deliveryPhrase(item), item.observedAt && `seen ${timeAndAge(item.observedAt, now)}`]),
      item.note,
      item.pr?.url,
    ],
    Check: [lastCheck && `${lastCheck.command}: ${checkPhrase(item)}, ${timeAndAge(lastCheck.at, now)}`],
    Cost: [
      phrase([costPhrase(item), tokensPhrase(item)]),
      ...(item.models ?? []).map((tokens) => `${tokens.model}: ${tokensPhrase(tokens)}`),
      ...more(item.modelsOmitted),
    ],
    Agents: [agentsPhrase(item)],
    Runs: [
      ...(item.runs ?? []).map(({ agent, startedAt, outcome, objective }) =>
        phrase([phrase([startedAt && localTime(startedAt, now), agent, spaced(outcome ?? 'open')]), objective], ': '),
      ),
      ...more(item.runsOmitted),
    ],
    Checkouts: [
      ...(item.checkouts ?? []).map(({ name, host, path, gone, uncommitted = [], uncommittedOmitted = 0 }) =>
        phrase([
          phrase([host, path ?? name], ':'),
          gone && 'gone',
          uncommitted.length > 0 && `${uncommitted.length + uncommittedOmitted} uncommitted`,
        ]),
      ),
      ...more(item.checkoutsOmitted),
    ],
    Branches: [
      ...(item.branches ?? []).map(({ branch, delivery, reason }) =>
        phrase([branch ?? 'unknown', spaced(delivery), reason], ': '),
      ),
      ...more(item.branchesOmitted),
    ],
    Files: [item.files && phrase([...item.files, item.moreFiles && 'and more'])],
    Commits: [
      ...(item.commits ?? []).map(({ id, subject }) => phrase([id.slice(0, 8), subject], ' ')),
      ...more(item.commitsOmitted),
    ],
    Acts: [
      ...(item.acts ?? []).map(
        ({ at, agent, summary, ok }) => `${localTime(at, now)} ${agent}: ${summary} (${actResult(ok)})`,
      ),
      ...more(item.actsOmitted),
    ],
    Questions: [
      ...(item.questions ?? []).map(({ agent, question }) => `${agent}: ${question}`),
      ...more(item.questionsOmitted),
    ],
    Answer: [lastAnswer && `${lastAnswer.agent}: ${lastAnswer.text}`],
  };
  return [
    '',
    hang('', colors.bold(phrase([keyPhrase(item), item.title], ' ')), width),
    ...Object.entries(sections).flatMap(([label, lines]) =>
      lines
        .filter(Boolean)
        .map((line, index) => hang((index === 0 ? label : '').padEnd(LABEL_WIDTH), phrase([line]), width)),
    ),
  ];
}

export const itemPages = (reply: WorkReply, screen: Screen): string =>
  [...caveats(reply, screen), ...reply.items.flatMap((item) => itemPage(item, reply.asOf, screen))].join('\n');

export function digestPage(reply: DigestReply, screen: Screen): string {
  const { since, asOf, counts } = reply;
  const sections = {
    'Needs you': reply.needsYou.map(({ agent, key, activity, state, question }) =>
      phrase([phrase([agent, key, spaced(activity ?? state ?? '')]), question], ': '),
    ),
    'Irreversible acts': reply.irreversibleActs.map(({ at, agent, summary, ok, violation, acknowledgedBy }) =>
      phrase([
        `${localTime(at, asOf)} ${agent}: ${summary}`,
        actResult(ok),
        violation && 'beyond its authority',
        acknowledgedBy && `acknowledged by ${acknowledgedBy}`,
      ]),
    ),
    Landed: reply.landed.map(itemSentence),
    'Not landed': reply.unlanded.map(itemSentence),
    Failed: reply.failed.map(itemSentence),
  };
  const headline = `Since ${timeAndAge(since, asOf)}: ${counts.done} done, ${counts.landed} landed, ${counts.failed} failed. Cost: ${costPhrase(reply)}.`;
  return [
    hang('', headline, screen.width),
    ...caveats(reply, screen),
    ...Object.entries(sections).flatMap(([heading, lines]) =>
      lines.length === 0
        ? []
        : ['', screen.colors.bold(heading), ...lines.map((line) => hang('- ', line, screen.width))],
    ),
  ].join('\n');
}
