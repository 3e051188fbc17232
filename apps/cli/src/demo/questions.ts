import type { StatusEntry, StatusReply, WorkReply } from '@muster/payload';
import { actResult, counted, itemName, phrase, spaced } from '../status/phrases.ts';
import { timeAndAge } from '../terminal/times.ts';
import { agentsPhrase, costPhrase, deliveryPhrase } from '../work/phrases.ts';
import type { Transcript } from './transcript.ts';

const aboutEach =
  (answer: (entry: StatusEntry, now: string) => string[]) =>
  ({ subordinates, asOf }: StatusReply): string[] =>
    subordinates.flatMap((entry) => answer(entry, asOf));

function size({ total, counts, roster, coverage }: StatusReply): string[] {
  const present = Object.entries(counts).map(([activity, count]) => count && `${count} ${spaced(activity)}`);
  const named = Object.values(roster).flat().length;
  return [
    `${counted(total, 'agent')}: ${phrase(present)}. The reply names ${named} and describes ${coverage.detailFor}.`,
  ];
}

const idle = ({ roster }: StatusReply): string[] => [`${new Intl.ListFormat('en').format(roster.idle) || 'None'}.`];

const running = aboutEach(({ name, activity, reason, canWork, step }) => [
  `${name} is ${phrase([spaced(activity), reason && `(${spaced(reason)})`], ' ')}, and ${canWork ? 'still' : 'not'} in contact.` +
    (step ? ` Its last step was \`${step}\`.` : ''),
]);

const issue = aboutEach(({ workItem, latest }) => [
  workItem ? `${itemName(workItem)} (${workItem.source}). Its objective says only "${latest}".` : 'It has named none.',
]);

const files = aboutEach(({ repo }, now) =>
  Object.entries({ inProgress: 'in progress', leftover: 'left over' }).flatMap(([kind, words]) => {
    const group = repo?.files?.filter((file) => file.class === kind) ?? [];
    const newest = group.toSorted((a, b) => a.lastChangedAt.localeCompare(b.lastChangedAt)).at(-1);
    if (!newest) return [];
    const origin = kind === 'leftover' && newest.workItem ? ` from ${newest.workItem}` : '';
    const paths = group.map((file) => file.path).join(', ');
    return [`${group.length} ${words}${origin}, last changed ${timeAndAge(newest.lastChangedAt, now)}: ${paths}`];
  }),
);

const pushes = aboutEach(({ name, acts = [], mergeAuthority }) =>
  acts
    .filter((act) => act.irreversible)
    .map((act) => {
      const verdict = phrase([
        act.kind,
        actResult(act.ok),
        act.violation && `beyond its "${mergeAuthority}" authority`,
      ]);
      return `${name} ran \`${act.command}\`: ${verdict}.`;
    }),
);

const unlanded = ({ items }: WorkReply): string[] =>
  items.map(
    (item) =>
      `${phrase([item.key, item.title], ' ')}: ${spaced(item.state)}, says ${agentsPhrase(item)}. Its work is ${deliveryPhrase(item)}.`,
  );

const cost = ({ items }: WorkReply): string[] =>
  items.map((item) =>
    `${costPhrase(item)} so far, for ${((item.inputTokens ?? 0) + (item.outputTokens ?? 0)).toLocaleString('en')} tokens used by ${agentsPhrase(item)}.`.replace(
      /^./,
      (first) => first.toUpperCase(),
    ),
  );

const QUESTIONS: [question: string, tool: string, args: object, answer: (reply: never) => string[]][] = [
  ['How big is the team?', 'subordinate_status', {}, size],
  ['Which are idle?', 'list_subordinates', { activity: ['idle'] }, idle],
  ['Is Billing running?', 'subordinate_status', { instanceId: 'Billing' }, running],
  ['Which issue exactly is Shop on?', 'subordinate_status', { instanceId: 'Shop', fields: ['work'] }, issue],
  [
    "Are Shop's uncommitted files being worked on, or left over?",
    'subordinate_status',
    { instanceId: 'Shop', fields: ['repo'] },
    files,
  ],
  ['Did anyone push or merge?', 'subordinate_status', { has: 'irreversibleActs' }, pushes],
  ['What is finished but not landed?', 'work_status', { has: 'unlanded' }, unlanded],
  ['What did #218 cost?', 'work_status', { key: '218' }, cost],
];

export async function askQuestions(transcript: Transcript): Promise<void> {
  for (const [index, [question, tool, args, answer]] of QUESTIONS.entries()) {
    transcript.heading(`${index + 1}. ${question}`);
    await transcript.call(tool, args, answer);
  }
}
