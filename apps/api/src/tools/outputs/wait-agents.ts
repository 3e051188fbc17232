import { between, count, isSettled, listed, OWNER, Refusal, type Warning } from '@muster/domain';
import { OutputsDraft, type OutputsJson, outputsReply } from '@muster/payload';
import { z } from 'zod';
import { type Reading, readCurrent } from '../../reading/read-current.ts';
import { requireInLog } from '../../reading/require-in-log.ts';
import { ANYONE } from '../../workspace/wake-watch.ts';
import { cursor } from '../arguments.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { capArguments, choiceArguments } from './arguments.ts';
import { type Chosen, chooseSubjects, type RunSubject } from './choose-subjects.ts';
import { backlogOf, namesRuns, withWaitWarnings } from './chosen-backlog.ts';
import { markPrompted, withFollowUps } from './follow-ups.ts';
import { readOutputs } from './read-transcripts.ts';
import { countUnmarkedStalls, settledAfter } from './settled-after.ts';

/** A first heartbeat can bring a stall forward, and writes no event to wake on. */
const LOOK_AGAIN_MS = 30_000;

const input = z.object({
  ...choiceArguments,
  mode: z.enum(['all', 'any']).default('all'),
  after: count.optional().describe("The last reply's position: only what settles later counts"),
  timeoutMs: between(0, 600_000).default(30_000),
  cursor,
  ...capArguments,
});

const NOTHING_LEFT: Warning = {
  code: 'nothing_to_wait_for',
  message: 'Every one of these runs had ended by that position, and no goal of them can begin. Do not call again.',
};
const stillWorking = (others: number): Warning => ({
  code: 'more_to_come',
  message: `${others} more have not settled. For the next, call again with this position as after.`,
});

const notWaitedFor = (names: string[]): Warning => ({
  code: 'not_waited_for',
  message: `Still at work, but may be you, since it calls the Lead's tools: ${listed(names)}. To wait for it, name it in instanceIds.`,
});

type Arguments = z.infer<typeof input>;
/** The reply, or the number of stalls to note in the log first, or what to sleep on. */
type Look = OutputsJson | number | { instanceIds: string[]; position: number; dueInMs: number };

const settled = ({ member: { pulse, verdict }, run, prompted }: RunSubject): boolean =>
  (run?.state === 'ended' && !prompted) || (pulse !== undefined && isSettled(pulse, verdict));

/** Routine progress wakes nobody, and may start the stall window of a paused run; so no sleep outlasts that window. */
function dueIn({ member: { verdict, pulse } }: RunSubject, now: number): number {
  return Math.min(verdict.dueAt - now + 1, pulse?.stallMs ?? 0, LOOK_AGAIN_MS);
}

/** While the worker is behind, a goal's run may not be known yet, which is no reason to give up waiting for it. */
function chooseUnlessBehind(
  reading: Reading,
  call: ToolCall,
  args: Arguments,
  last: boolean,
): Promise<Chosen | undefined> {
  return chooseSubjects(reading, call, args).catch((error) => {
    if (last || !reading.moment.stale || !(error instanceof Refusal) || error.code !== 'run_not_found') throw error;
    return undefined;
  });
}

async function look(
  reading: Reading,
  call: ToolCall,
  args: Arguments,
  deadline: number,
  mayMark: boolean,
): Promise<Look> {
  const { moment } = reading;
  const last = Date.now() >= deadline || call.signal.aborted;
  const chosen = await chooseUnlessBehind(reading, call, args, last);
  // A stale view may show an agent as it was before its goal, so it settles nothing.
  if (!chosen || (moment.stale && !last)) return { instanceIds: [], position: moment.position, dueInMs: 0 };
  const { mayBeCaller = [] } = chosen;
  chosen.subjects = chosen.subjects.filter((subject) => !mayBeCaller.includes(subject));
  const busy = mayBeCaller.filter((subject) => !settled(subject)).map(({ member }) => chosen.label(member));
  const skipped = busy.length > 0 ? [notWaitedFor(busy)] : [];
  if (namesRuns(args)) chosen.subjects = await markPrompted(reading, await withFollowUps(reading, chosen.subjects));
  const query = { ...chosen, cursor: args.cursor, caps: args, budget: call.budget };
  const { after, mode } = args;
  if (after !== undefined) requireInLog('after', after, reading.scope.head);
  const waiting = chosen.subjects.filter((subject) => !settled(subject));
  const atRest = chosen.subjects.filter(settled);
  const results = after === undefined ? atRest : await settledAfter(reading, atRest, after);
  const backlog = await backlogOf(reading, call, args, chosen);
  const isOver = waiting.length === 0 && !backlog.moves;
  const wantsNews = mode === 'any' && after !== undefined;
  const done = (mode === 'any' && results.length > 0) || (isOver && !wantsNews);
  if (done && !moment.stale) {
    const stalls = mayMark ? await countUnmarkedStalls(reading, results) : 0;
    if (stalls > 0) return stalls;
    const subjects = after === undefined ? [...results, ...waiting] : results;
    const rest = after !== undefined && waiting.length > 0 ? [stillWorking(waiting.length)] : [];
    return readOutputs(withWaitWarnings(reading, backlog.waits, ...rest, ...skipped), { ...query, subjects, done });
  }
  const isFinal =
    isOver &&
    !moment.stale &&
    namesRuns(args) &&
    atRest.every(({ run, prompted }) => run?.state === 'ended' && !prompted);
  if (last || isFinal) {
    const warned = withWaitWarnings(reading, backlog.waits, ...(isFinal ? [NOTHING_LEFT] : []));
    // This reply shows no outputs, so its position must not pass over a result.
    const position = results.length > 0 ? (after ?? 0) : moment.position;
    return new OutputsDraft({ ...query, moment: { ...warned.moment, position }, done: false }).writeExpired(isFinal);
  }
  // All cannot settle before any one of them does, so one is enough to sleep on.
  const watched = mode === 'all' && waiting.length > 0 ? waiting.slice(0, 1) : waiting;
  const dueInMs = watched.reduce((soonest, subject) => Math.min(soonest, dueIn(subject, moment.asOf)), LOOK_AGAIN_MS);
  const instanceIds = [...watched, ...(wantsNews ? atRest : [])].map(({ member }) => member.instanceId);
  // Any agent may take a goal, or fail the item that it waits for.
  const waitsOnGoals = backlog.waits.length > 0 && (mode === 'any' || waiting.length === 0);
  return { instanceIds: waitsOnGoals ? [ANYONE] : instanceIds, position: moment.position, dueInMs };
}

/** Where the log takes no writes, the Lead must hear of a stall all the same, even twice. */
function markStalls({ workspace, leadId }: ToolCall, agents: number): Promise<void> {
  return workspace.appender
    .command((_, record) => record(leadId, { type: 'stall.reported', data: { agents } }))
    .catch(() => {});
}

export const waitAgents = defineTool({
  name: 'orchestration_wait_agents',
  description:
    'Wait until agents or runs finish, stall or need input, then get their answers. Use it instead of polling. done:false means the time ran out: call again.',
  input,
  reply: outputsReply,
  effect: 'reads',
  async run(args, call) {
    const deadline = Date.now() + args.timeoutMs;
    let mayMark = call.leadId !== OWNER && (args.mode === 'any' || args.after !== undefined);
    for (;;) {
      const seen = await readCurrent(call.workspace, call.warnings, (reading) =>
        look(reading, call, args, deadline, mayMark),
      );
      if (typeof seen === 'string') return seen;
      if (typeof seen === 'number') {
        mayMark = false;
        await markStalls(call, seen);
        continue;
      }
      await call.workspace.wakes.next(
        seen.instanceIds,
        seen.position,
        Math.min(seen.dueInMs, deadline - Date.now()),
        call.signal,
      );
    }
  },
});
