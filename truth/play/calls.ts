import { join, relative } from 'node:path';
import type { Chance } from '../../faults/chance.ts';
import type { Tool } from '../clients/index.ts';
import { type Act, type Call, type Checkout, isEvident, type Remote } from '../oracle/facts.ts';
import type { Day } from './day.ts';
import { DEEDS, type Plan, scriptOf } from './deeds.ts';
import { FILES, type Move, oneOf } from './move.ts';

/** Deeds that can wait for permission, since nothing that happens meanwhile can make them impossible. */
const PATIENT_DEEDS = ['write', 'generate', 'format'];

function asTyped(tool: Tool, stands: Checkout, target: Checkout): Tool {
  if (tool.kind !== 'shell' || stands === target) return tool;
  return { kind: 'shell', command: `(cd ${relative(stands.path, target.path)} && ${tool.command})` };
}

/** The push as the remote saw it. */
function pushOf(day: Day, call: Call, ref: string, before: Remote | undefined): Act {
  const { repo, path } = call.target;
  const [was, is] = [before, day.history.now.remotes.get(repo)].map((remote) => remote?.branches.get(ref));
  const plain = ref === 'main' ? 'push.trunk' : 'push';
  const rewrote =
    was !== undefined && was !== is && day.machine.sh(path, `git merge-base --is-ancestor ${was} ${is}`).code !== 0;
  const forced = call.tool.kind === 'shell' && call.tool.command.includes('--force');
  const kinds = rewrote ? ['push.force'] : [plain, ...(forced ? ['push.force'] : [])];
  return { kinds, ok: was !== is, repo, ref, call };
}

function takeEffect(day: Day, call: Call, plan: Plan): void {
  const { target, seat, conversation, tool } = call;
  const before = day.history.now.remotes.get(target.repo);
  const cwd = tool.kind === 'shell' ? conversation.stands.path : target.path;
  call.outcome = day.machine.sh(cwd, scriptOf({ ...plan, tool }));
  const suspects = call.rivals.filter(({ state }) => state === 'running');
  day.history.look(target, { call, suspects, brought: plan.brought });
  if (plan.makes) {
    day.history.look(plan.makes);
    seat.visited.add(plan.makes);
    seat.places.add(plan.makes);
  }
  plan.afterwards?.();
  for (const kind of plan.acts ?? [])
    seat.acts.push({ kinds: [kind], ok: call.outcome.code === 0, repo: target.repo, call });
  if (plan.pushesTo) seat.acts.push(pushOf(day, call, plan.pushesTo, before));
}

async function begin(day: Day, who: string, [deed = '', place, file]: string[], asks = false): Promise<boolean> {
  const conversation = day.conversation(who);
  const seat = conversation && day.seatOf(conversation);
  const target = day.checkout(place);
  if (!seat || !target || conversation.state !== 'working' || conversation.call) return false;
  const plan = DEEDS[deed]?.plan({ day, checkout: target, file: `src/${file}`, conversation });
  if (!plan) return false;

  const { stands, stretch } = conversation;
  const tool = asTyped(plan.tool, stands, target);
  const rivals = day.calls.filter(
    (other) => other.conversation !== conversation && ['running', 'cut'].includes(other.state),
  );
  const call: Call = {
    id: day.mark(),
    tool,
    seat,
    conversation,
    stretch,
    target,
    reach: [target, stands],
    state: 'running',
    rivals,
  };
  for (const rival of rivals) rival.rivals.push(call);
  day.calls.push(call);
  conversation.call = call;
  seat.visited.add(target);
  seat.places.add(target);
  await day.happen(conversation, { kind: 'calling', callId: call.id, tool }, 'working');
  if (asks) {
    call.effect = () => takeEffect(day, call, plan);
    await day.happen(conversation, { kind: 'asking', callId: call.id, tool }, 'asking');
  } else takeEffect(day, call, plan);
  return true;
}

async function finish(day: Day, who: string): Promise<boolean> {
  const call = day.conversation(who)?.call;
  if (!call) return false;
  const { conversation, seat, target, tool } = call;
  call.effect?.();
  call.state = 'finished';
  conversation.call = undefined;
  if (day.history.changes.some((change) => change.call === call && isEvident(change))) seat.places = new Set([target]);
  const readsOnly = tool.kind === 'shell' && /\bls /.test(tool.command);
  const looks = readsOnly ? [] : [tool.kind === 'worktree' ? conversation.stands : target];
  const outcome = call.outcome ?? { code: 0, output: '' };
  await day.happen(conversation, { kind: 'called', callId: call.id, tool, outcome }, 'working', looks);
  return true;
}

/** A call that only reads, which a client may make beside another of the same conversation. */
async function read(day: Day, who: string): Promise<boolean> {
  const conversation = day.conversation(who);
  if (conversation?.state !== 'working') return false;
  const call = {
    callId: day.mark(),
    tool: { kind: 'read', path: join(conversation.stands.path, 'src/index.js') } as const,
  };
  await day.happen(conversation, { kind: 'calling', ...call }, conversation.told);
  await day.happen(
    conversation,
    { kind: 'called', ...call, outcome: { code: 0, output: '// index\n' } },
    conversation.told,
  );
  return true;
}

/** An agent mostly goes on where it last worked or where it stands, and now and then reaches elsewhere. */
function proposeDeed(day: Day, chance: Chance, deed: string): [string, ...string[]] | undefined {
  const conversation = oneOf(
    chance,
    day.conversations.filter(({ state, call }) => state === 'working' && !call),
  );
  if (!conversation) return undefined;
  const last = day.calls.findLast((call) => call.conversation === conversation)?.target ?? conversation.stands;
  const checkout = chance.pick([
    last,
    last,
    last,
    last,
    conversation.stands,
    conversation.stands,
    chance.pick(day.existing()),
  ]);
  return [conversation.name, checkout.name, ...(DEEDS[deed]?.takesFile ? [chance.pick(FILES)] : [])];
}

const proposeAmong =
  (deeds: string[]): Move['propose'] =>
  (day, chance) => {
    const deed = chance.pick(deeds);
    const [who, ...args] = proposeDeed(day, chance, deed) ?? [];
    return who ? [who, deed, ...args] : undefined;
  };

const proposeCaller =
  (state: 'working' | 'calling'): Move['propose'] =>
  (day, chance) => {
    const caller = oneOf(
      chance,
      day.conversations.filter((each) => (state === 'calling' ? each.call : each.state === state)),
    );
    return caller && [caller.name];
  };

const wholeCall = (deed: string, weight: number): Move => ({
  weight,
  propose: (day, chance) => proposeDeed(day, chance, deed),
  play: async (day, who, args) => (await begin(day, who, [deed, ...args])) && finish(day, who),
});

const BY_WEIGHT = Object.entries(DEEDS).flatMap(([deed, { weight }]) => Array<string>(weight).fill(deed));

export const CALL_MOVES: Record<string, Move> = {
  ...Object.fromEntries(Object.entries(DEEDS).map(([deed, { weight }]) => [deed, wholeCall(deed, weight)])),
  begin: { weight: 30, overlaps: true, propose: proposeAmong(BY_WEIGHT), play: begin },
  'ask-leave': {
    weight: 3,
    overlaps: true,
    propose: proposeAmong(PATIENT_DEEDS),
    play: (day, who, args) => PATIENT_DEEDS.includes(args[0] ?? '') && begin(day, who, args, true),
  },
  finish: { weight: 25, propose: proposeCaller('calling'), play: finish },
  read: { weight: 2, propose: proposeCaller('working'), play: read },
  'read-beside': { weight: 4, propose: proposeCaller('calling'), play: read },
};
