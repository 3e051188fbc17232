import { Chance } from '../../faults/chance.ts';
import { Relay } from '../../faults/rig/index.ts';
import { CLIENTS } from '../clients/index.ts';
import { judgeDay } from '../judges/judge-day.ts';
import { Tally } from '../judges/tally.ts';
import type { Plant } from '../plants.ts';
import { Machine } from '../stage/machine.ts';
import type { Server } from '../stage/server.ts';
import { BYSTANDER_MOVES } from './bystanders.ts';
import { CALL_MOVES } from './calls.ts';
import { CONVERSATION_MOVES } from './conversations.ts';
import { Day } from './day.ts';
import type { Move } from './move.ts';

const MOVES: Record<string, Move> = { ...CONVERSATION_MOVES, ...CALL_MOVES, ...BYSTANDER_MOVES };

/** A day is drawn from a seed, or played from steps that were printed. */
export type Script = { seed: number; length: number } | string[];

export interface Setting {
  server: Server;
  plant: Plant;
  /** A new folder each time. */
  newHome(): string;
  /** Hears of each step that was played. */
  onStep?(step: string): void;
  signal: AbortSignal;
}

export interface Played {
  /** Those that could be played. */
  steps: string[];
  tally: Tally;
  /** One for each conversation. */
  clients: string[];
  overlapped: boolean;
  slowHooks: number;
}

/** Steps to try, without end. Days of an odd seed are calm: no two calls overlap. */
function* proposals(day: Day, seed: number): Generator<string> {
  const chance = new Chance(seed, 'day');
  const moves = Object.entries(MOVES).flatMap((entry) =>
    Array<typeof entry>(entry[1].overlaps && seed % 2 === 1 ? 0 : entry[1].weight).fill(entry),
  );
  for (;;) {
    const [name, move] = chance.pick(moves);
    const [who, ...args] = move.propose(day, chance) ?? [];
    if (who) yield [who, name, ...args].join(' ');
  }
}

export function parseSteps(written: string): string[] {
  const steps = written.split(/[;\n]/).flatMap((step) => step.trim().replace(/\s+/g, ' ') || []);
  const strange = steps.find((step) => !Object.hasOwn(MOVES, step.split(' ')[1] ?? '') || /[^\w #.-]/.test(step));
  if (strange)
    throw new Error(
      `"${strange}" is no step. A step is a name, a move and its arguments; the moves are ${Object.keys(MOVES).join(', ')}.`,
    );
  return steps;
}

/** False where the step cannot happen now. */
export async function playStep(day: Day, step: string): Promise<boolean> {
  const [who = '', move = '', ...args] = step.split(' ');
  return (await MOVES[move]?.play(day, who, args)) ?? false;
}

/** Plays a day on a new machine, and judges the status after each step. `enough` ends it early. */
export async function playDay(setting: Setting, script: Script, enough?: (tally: Tally) => boolean): Promise<Played> {
  const { server, plant } = setting;
  const machine = new Machine(setting.newHome(), plant.git);
  const [lead, network] = await Promise.all([server.hireLead(), Relay.to(server.url)]);
  try {
    const day = new Day(machine, lead, network, plant);
    const unconnected = new Set(CLIENTS.map(({ name }) => name));
    const steps: string[] = [];
    const tally = new Tally(steps);
    for (const step of Array.isArray(script) ? script : proposals(day, script.seed)) {
      setting.signal.throwIfAborted();
      const client = /^\S+ open (\S+)/.exec(step)?.[1];
      if (client && unconnected.delete(client)) {
        network.admit();
        await machine.muster('connect', client, '--url', network.url, '--token', lead.runnerToken);
        if (day.serverAway) network.refuse();
      }
      if (!(await playStep(day, step))) continue;
      steps.push(step);
      setting.onStep?.(step);
      if (!day.behind) await judgeDay(day, lead, tally);
      if (steps.length >= script.length || enough?.(tally)) break;
    }
    const clients = day.conversations.map(({ client }) => client.name);
    const overlapped = day.calls.some(({ rivals }) => rivals.length > 0);
    return { steps, tally, clients, overlapped, slowHooks: day.slowHooks };
  } finally {
    network.close();
  }
}
