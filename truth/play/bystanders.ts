import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Checkout } from '../oracle/facts.ts';
import type { Day } from './day.ts';
import { DEEDS, scriptOf } from './deeds.ts';
import { FILES, type Move, oneOf } from './move.ts';

// What happens around the agents: a person at the same machine, the forge, the Lead and the network.

const HAND_DEEDS = ['write', 'write', 'write', 'write', 'format', 'commit', 'push', 'stash', 'pop', 'rebase', 'fetch'];

async function byHand(day: Day, _who: string, [deed = '', place, file]: string[]): Promise<boolean> {
  const checkout = day.checkout(place);
  const plan = checkout && DEEDS[deed]?.plan({ day, checkout, file: `src/${file}` });
  if (!plan) return false;
  const unended = day.calls.filter(({ state }) => state === 'running' || state === 'cut');
  // No evidence could tell a person's commit or push from that of a call which has not been seen to end.
  if ((plan.acts || plan.pushesTo) && unended.length > 0) return false;
  day.machine.sh(checkout.path, scriptOf(plan));
  const suspects = unended.filter(({ state, reach }) => state === 'running' && reach.includes(checkout));
  day.history.look(checkout, { suspects, brought: plan.brought });
  plan.afterwards?.();
  // Git's logs count in seconds, and a person does nothing within the same second as an agent.
  if (plan.pushesTo) await sleep(1100);
  return true;
}

/** Runs a script in the forge's own clone, on the newest trunk. */
function atForge(day: Day, checkout: Checkout, script: string): boolean {
  const fresh = 'git fetch -q --prune && git checkout -qf --detach origin/main';
  const { code } = day.machine.sh(join(day.machine.home, 'forge', checkout.repo), `${fresh} && ${script}`);
  day.history.look(checkout);
  return code === 0;
}

const atForgeOf = (weight: number, script: (day: Day, checkout: Checkout) => string | false): Move => ({
  weight,
  propose: (day, chance) => ['forge', chance.pick(day.existing()).name],
  play(day, _who, [place]) {
    const checkout = day.checkout(place);
    const wanted = checkout && script(day, checkout);
    return !!wanted && atForge(day, checkout, wanted);
  },
});

/** Somebody on another machine adds a file. */
function contribution(day: Day, branch: string): string {
  const mark = day.mark();
  return `echo '// ${mark}' > src/${mark}.js && git add src && git commit -qm ${mark} && git push -q origin HEAD:refs/heads/${branch}`;
}

/** One commit on the trunk for all of the branch's, whose subjects it lists, and the branch is deleted. */
function squash(day: Day, checkout: Checkout): string | false {
  const { branch } = day.tree(checkout);
  if (branch === 'main' || !day.history.now.remotes.get(checkout.repo)?.branches.has(branch)) return false;
  return `subjects=$(git log --format=%s HEAD..origin/${branch} | xargs) && git merge -q --squash origin/${branch} &&
    git commit -qm "$subjects ${day.mark()}" && git push -q origin HEAD:main :${branch}`;
}

function removeWorktree(day: Day, _who: string, [place]: string[]): boolean {
  const checkout = day.checkout(place);
  if (!checkout || checkout.name === checkout.repo || day.tree(checkout).dirty.size > 0) return false;
  const inUse = day.seats.some(({ holder, visited }) => holder.state !== 'ended' && visited.has(checkout));
  if (inUse || !day.seats.some(({ visited }) => visited.has(checkout))) return false;
  day.machine.must(join(day.machine.home, checkout.repo), `git worktree remove '${checkout.path}'`);
  day.history.look(checkout);
  return true;
}

/** `muster tidy` looks again at the checkouts of conversations that have ended. */
async function tidy(day: Day): Promise<boolean> {
  const ended = day.seats.filter(({ holder }) => holder.told === 'ended');
  if (ended.length === 0 || day.behind || day.serverAway) return false;
  await day.machine.muster('tidy', '--json');
  for (const { looks } of ended) for (const look of looks.values()) look.last = day.history.tick;
  return true;
}

async function sendPrompt(day: Day, _who: string, [name = '']: string[]): Promise<boolean> {
  const conversation = day.conversation(name);
  const seat = conversation && day.seatOf(conversation);
  if (!seat || day.behind) return false;
  const text = `Yes, go ahead, and call it ${day.mark()}.`;
  const reply = await day.lead.ask<{ orderId: string }>('orchestration_send_prompt', {
    instanceId: seat.name,
    prompt: text,
  });
  day.orders.push({ id: reply?.orderId, text, seat, conversation });
  return true;
}

const network = (weight: number, away: boolean): Move => ({
  weight,
  propose: () => ['server'],
  play(day) {
    if (day.serverAway === away) return false;
    day.serverAway = away;
    if (away) day.network.refuse();
    else day.network.admit();
    return true;
  },
});

export const BYSTANDER_MOVES: Record<string, Move> = {
  'by-hand': {
    weight: 12,
    propose(day, chance) {
      const deed = chance.pick(HAND_DEEDS);
      const checkout = oneOf(chance, day.conversations)?.stands ?? chance.pick(day.existing());
      return ['person', deed, checkout.name, ...(DEEDS[deed]?.takesFile ? [chance.pick(FILES)] : [])];
    },
    play: byHand,
  },
  'remove-worktree': {
    weight: 3,
    propose: (day, chance) => ['person', chance.pick(day.existing()).name],
    play: removeWorktree,
  },
  tidy: { weight: 3, propose: () => ['person'], play: tidy },
  'advance-trunk': atForgeOf(1, (day) => contribution(day, 'main')),
  spike: atForgeOf(
    1,
    (day, { repo }) => !day.history.now.remotes.get(repo)?.branches.has('spike') && contribution(day, 'spike'),
  ),
  squash: atForgeOf(40, squash),
  order: {
    weight: 4,
    propose(day, chance) {
      const asking = day.conversations.filter(({ endedOnQuestion, state }) => endedOnQuestion || state === 'ended');
      const conversation = oneOf(chance, [...asking, ...asking, ...day.conversations]);
      return conversation && ['lead', conversation.name];
    },
    play: sendPrompt,
  },
  down: network(1, true),
  up: network(30, false),
};
