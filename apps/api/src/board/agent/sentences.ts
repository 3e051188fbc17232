import { counted, type EventType, type LogEvent, OWNER, type StoredData } from '@muster/domain';
import { textsIn } from '../words.ts';

/** What happened, and the words that came with it. */
type Told = [summary: string, ...texts: (string | false | null | undefined)[]];

const spaced = (code: string): string => code.replaceAll('_', ' ');
const who = (by: string): string => (by === OWNER ? 'The owner' : by);
const outcomeOf = (ok: boolean | null | undefined): string =>
  ok === false ? ', which failed' : ok === null ? ', unconfirmed' : '';

const SPEAKERS = { user: 'Was told', assistant: 'Said', tool: 'A tool answered' };
const PAUSES = {
  question: 'Asked a question',
  permission: 'Asked for permission',
  rate_limit: 'Paused at a usage limit',
  other: 'Paused',
};
const ORDERS = { goal: 'delegated a goal', prompt: 'sent a message', stop: 'asked to stop a run' };

const settingLines = (settings: object): string[] =>
  Object.entries(settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);

function profile({ name, supervisorId, config }: StoredData<'agent.changed'>): string[] {
  return [`Named ${name}, reporting to ${supervisorId ?? 'nobody'}.`, ...settingLines(config)];
}

function tree(data: StoredData<'tree.observed'>): Told {
  const { repo, branch, files = [], filesOmitted = 0, error, gone, base, removed = [] } = data;
  if (error !== undefined) return [`Could not read ${repo.name} with git`, error];
  if (gone) return [`Found that a checkout of ${repo.name} is gone`, repo.path];
  const listing = files.map(({ status, path }) => `${status} ${path}`);
  if (base !== undefined) {
    const changes = [...listing, ...removed.map((path) => `clean ${path}`)];
    return [`Saw ${counted(changes.length, 'file')} change in ${repo.name}`, ...changes];
  }
  const dirty = files.length + filesOmitted;
  return [
    `Saw ${dirty > 0 ? counted(dirty, 'uncommitted file') : 'nothing uncommitted'} in ${repo.name}${branch ? ` on ${branch}` : ''}`,
    ...listing,
  ];
}

const TELLERS: { [Type in EventType]?: (data: StoredData<Type>, body: string | null) => Told } = {
  'agent.registered': (data) => ['Joined the workspace', ...profile(data)],
  'agent.changed': (data) => ['Its settings were changed', ...profile(data)],
  'agent.connected': ({ engine, version, host }) => [
    ['Connected', engine && `through ${engine}`, version, host && `on ${host}`].filter(Boolean).join(' '),
  ],
  'agent.disconnected': ({ reason }) => ['Disconnected', reason],
  'agent.closed': ({ by }) => [`${who(by)} closed it`],
  'run.started': ({ runId, objective }) => [`Started run ${runId}`, objective],
  'run.progressed': ({ note, command, ok }) => [
    `${command ? 'Ran a command' : 'Took a step'}${outcomeOf(ok)}`,
    note,
    command,
  ],
  'run.paused': ({ reason, question }) => [PAUSES[reason], question],
  'run.resumed': () => ['Went on with the run'],
  'run.ended': ({ outcome, stopReason, summary }) => [
    outcome === 'needs_human' ? 'Ended the run, needing a person' : `Ended the run as ${spaced(outcome)}`,
    stopReason,
    summary,
  ],
  'work.queued': ({ key, title }) => [`Queued ${key}`, title],
  'work.started': ({ key, title }) => [`Took up ${key}`, title],
  'work.finished': ({ key, outcome, detail }) => [`Reported ${key} as ${spaced(outcome)}`, detail],
  'tree.observed': tree,
  'act.recorded': ({ kind, ok, summary, command }) => [`Did an act of kind ${kind}${outcomeOf(ok)}`, summary, command],
  'acts.acknowledged': ({ by }) => [`${who(by)} acknowledged its acts`],
  'message.recorded': ({ role }, body) => [SPEAKERS[role], body ?? '(The text was pruned.)'],
  'order.issued': ({ by, kind, workItem, objective, text, runId }) => [
    `${who(by)} ${ORDERS[kind]}${workItem ? ` for ${workItem.key}` : ''}`,
    objective ?? text ?? runId,
  ],
  'order.withdrawn': ({ by }) => [`${who(by)} withdrew an order`],
  'run.abandoned': ({ by, runId, stopReason }) => [`${who(by)} gave up on run ${runId}`, stopReason],
  'background.listed': ({ commands }) => [`Left ${counted(commands.length, 'command')} running`, ...commands],
  'events.waiting': ({ count }) => [`Had ${counted(count, 'newer event')} still to send`],
  'agent.retired': () => ['Was closed, after a long time offline'],
  'agent.returned': () => ['Came back, and was opened again'],
  'question.asked': ({ question }) => ['Asked the one above it a question', question],
  'run.reassigned': ({ by, runId, as }) => [`${who(by)} handed run ${runId} over, as run ${as}`],
  'goal.queued': ({ workItem, objective }) => [
    `Put a goal${workItem ? ` for ${workItem.key}` : ''} in its backlog`,
    objective,
  ],
  'goal.released': ({ runId }) => [`Its goal ${runId} had nothing more to wait for`],
  'goal.given': ({ runId, to }) => [`Its goal ${runId} went to ${to}`],
  'goal.withdrawn': ({ by, runId }) => [`${who(by)} withdrew its goal ${runId}`],
  'stall.reported': ({ agents }) => [`Was told that ${agents} of its team had stalled`],
  'direction.set': (direction) => ['Gave its team a direction', ...settingLines(direction)],
  'rules.inherited': ({ defaults, direction }) => [
    'The rules above it changed',
    ...settingLines(defaults),
    ...settingLines(direction),
  ],
  'events.lost': ({ count, reason }) => [
    `Could not report ${count ? counted(count, 'event') : 'all that it did'}`,
    reason,
  ],
  'delivery.observed': ({ repo, tips = [] }) => [
    `Its work in ${repo.name} was looked at again`,
    ...tips.map(
      ({ branch, head, stage, pr }) =>
        `${branch ?? head}: ${stage}${pr ? `, pull request #${pr.number} ${pr.state}` : ''}`,
    ),
  ],
  'order.accepted': () => ['Received an order'],
};

/** An event that has no sentence of its own is told by its type and its texts. */
export function tell({ type, data }: LogEvent, body: string | null): { summary: string; text: string } {
  const teller = TELLERS[type] as ((data: object, body: string | null) => Told) | undefined;
  const [summary, ...texts] = teller?.(data, body) ?? [`Recorded: ${spaced(type).replace('.', ' ')}`, ...textsIn(data)];
  return { summary, text: [...new Set(texts.filter(Boolean))].join('\n') };
}
