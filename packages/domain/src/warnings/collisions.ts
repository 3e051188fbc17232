import type { Warning } from '../refusal.ts';
import type { Holdings } from './holdings.ts';
import { counted, listed } from './own-warnings.ts';

const NAMED = 2;

/** Who holds one thing, grouped by side: agents on one side, such as those in one checkout, do not collide. */
type Sides = Map<string, Set<string>>;

interface Hold {
  code: 'same_work_item' | 'same_checkout' | 'same_file';
  key: string;
  side: string;
  label: string;
}

function holdsOf(instanceId: string, { item, checkout, others = [] }: Holdings): Hold[] {
  const holds: Hold[] = [];
  if (item)
    holds.push({ code: 'same_work_item', key: `i${item.repo}\0${item.key}`, side: instanceId, label: item.key });
  if (!checkout) return holds;
  if (checkout.runOpen) holds.push({ code: 'same_checkout', key: `c${checkout.id}`, side: instanceId, label: '' });
  // An agent holds a file once, so that it cannot collide with itself.
  const held = new Set<string>();
  for (const { id, repo, files } of [checkout, ...others]) {
    for (const path of files) {
      const key = `f${repo}\0${path}`;
      if (held.size < held.add(key).size) holds.push({ code: 'same_file', key, side: id, label: path });
    }
  }
  return holds;
}

function describe(code: Hold['code'], labels: string[], others: string): string {
  if (code === 'same_work_item') return `Also on ${labels[0]}: ${others}.`;
  if (code === 'same_checkout') return `Another run is open in this checkout: ${others}.`;
  const more =
    labels.length > 1 ? ` So ${labels.length > 2 ? 'are' : 'is'} ${counted(labels.length - 1, 'more file')}.` : '';
  return `${listed(labels.slice(0, 1))} is dirty in another checkout too: ${others}.${more}`;
}

/** The collisions within one team. An update costs what that agent holds, however large the team. */
export class Collisions {
  private readonly holds = new Map<string, Hold[]>();
  private readonly holders = new Map<string, Sides>();
  private readonly contested = new Map<string, number>();

  /** How many things are held, as a measure of memory. */
  get size(): number {
    return this.holders.size;
  }

  has(instanceId: string): boolean {
    return (this.contested.get(instanceId) ?? 0) > 0;
  }

  /** Replaces an agent's holdings; with none, the agent leaves. */
  set(instanceId: string, holdings?: Holdings): void {
    for (const hold of this.holds.get(instanceId) ?? []) this.release(instanceId, hold);
    this.holds.delete(instanceId);
    this.contested.delete(instanceId);
    if (!holdings) return;
    const holds = holdsOf(instanceId, holdings);
    this.holds.set(instanceId, holds);
    for (const hold of holds) this.hold(instanceId, hold);
  }

  warningsOf(instanceId: string, nameOf: (instanceId: string) => string): Warning[] {
    if (!this.has(instanceId)) return [];
    const disputed = (this.holds.get(instanceId) ?? []).filter(({ key }) => (this.holders.get(key)?.size ?? 0) > 1);
    const firsts = disputed.filter((hold, index) => disputed[index - 1]?.code !== hold.code);
    return firsts.map(({ code, key, side }) => {
      const others = [...(this.holders.get(key) ?? [])].flatMap(([each, agents]) => (each === side ? [] : [...agents]));
      const labels = disputed.filter((hold) => hold.code === code).map(({ label }) => label);
      return {
        code,
        message: describe(code, labels, listed(others.sort().slice(0, NAMED).map(nameOf), others.length)),
      };
    });
  }

  private count(agents: Iterable<string>, change: number): void {
    for (const agent of agents) this.contested.set(agent, (this.contested.get(agent) ?? 0) + change);
  }

  private hold(instanceId: string, { key, side }: Hold): void {
    const sides: Sides = this.holders.get(key) ?? new Map();
    this.holders.set(key, sides);
    if (sides.size === 1 && !sides.has(side)) for (const agents of sides.values()) this.count(agents, 1);
    sides.set(side, (sides.get(side) ?? new Set<string>()).add(instanceId));
    if (sides.size > 1) this.count([instanceId], 1);
  }

  private release(instanceId: string, { key, side }: Hold): void {
    const sides = this.holders.get(key);
    const agents = sides?.get(side);
    if (!sides || !agents?.delete(instanceId) || agents.size > 0) return;
    sides.delete(side);
    if (sides.size === 0) this.holders.delete(key);
    if (sides.size === 1) for (const remaining of sides.values()) this.count(remaining, -1);
  }
}
