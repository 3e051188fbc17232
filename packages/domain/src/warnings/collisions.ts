import type { Warning } from '../refusal.ts';
import type { Holdings } from './holdings.ts';
import { counted, listed } from './own-warnings.ts';

const NAMED = 2;

interface Hold {
  instanceId: string;
  code: 'same_work_item' | 'same_checkout' | 'same_file';
  key: string;
  /** Agents on one side, such as those in one checkout, do not collide. */
  side: string;
  label: string;
}

function holdsOf(instanceId: string, { item, checkout, others = [] }: Holdings): Hold[] {
  const holds: Hold[] = [];
  if (item)
    holds.push({
      instanceId,
      code: 'same_work_item',
      key: `i${item.repo}\0${item.key}`,
      side: instanceId,
      label: item.key,
    });
  if (!checkout) return holds;
  if (checkout.runOpen)
    holds.push({ instanceId, code: 'same_checkout', key: `c${checkout.id}`, side: instanceId, label: '' });
  // An agent holds a file once, so that it cannot collide with itself.
  const held = new Set<string>();
  for (const { id, repo, files } of [checkout, ...others]) {
    for (const path of files) {
      const key = `f${repo}\0${path}`;
      if (held.size < held.add(key).size) holds.push({ instanceId, code: 'same_file', key, side: id, label: path });
    }
  }
  return holds;
}

const isDisputed = (holds: Hold[] = []): boolean => holds.some(({ side }) => side !== holds[0]?.side);

function describe(code: Hold['code'], labels: string[], others: string): string {
  if (code === 'same_work_item') return `Also on ${labels[0]}: ${others}.`;
  if (code === 'same_checkout') return `Another run is open in this checkout: ${others}.`;
  const more =
    labels.length > 1 ? ` So ${labels.length > 2 ? 'are' : 'is'} ${counted(labels.length - 1, 'more file')}.` : '';
  return `${listed(labels.slice(0, 1))} is dirty in another checkout too: ${others}.${more}`;
}

/** The collisions within one team. An update touches only the things that its agent holds. */
export class Collisions {
  private readonly holds = new Map<string, Hold[]>();
  private readonly holders = new Map<string, Hold[]>();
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
    for (const hold of this.holds.get(instanceId) ?? []) this.release(hold);
    this.holds.delete(instanceId);
    this.contested.delete(instanceId);
    if (!holdings) return;
    const holds = holdsOf(instanceId, holdings);
    this.holds.set(instanceId, holds);
    for (const hold of holds) this.hold(hold);
  }

  warningsOf(instanceId: string, nameOf: (instanceId: string) => string): Warning[] {
    if (!this.has(instanceId)) return [];
    const disputed = (this.holds.get(instanceId) ?? []).filter(({ key }) => isDisputed(this.holders.get(key)));
    const firsts = disputed.filter((hold, index) => disputed[index - 1]?.code !== hold.code);
    return firsts.map(({ code, key, side }) => {
      const others = (this.holders.get(key) ?? []).filter((hold) => hold.side !== side).map((hold) => hold.instanceId);
      const labels = disputed.filter((hold) => hold.code === code).map(({ label }) => label);
      return {
        code,
        message: describe(code, labels, listed(others.sort().slice(0, NAMED).map(nameOf), others.length)),
      };
    });
  }

  private count(holds: Hold[], change: number): void {
    for (const { instanceId } of holds) this.contested.set(instanceId, (this.contested.get(instanceId) ?? 0) + change);
  }

  private hold(hold: Hold): void {
    const rivals = this.holders.get(hold.key);
    if (!rivals) return void this.holders.set(hold.key, [hold]);
    const wasDisputed = isDisputed(rivals);
    rivals.push(hold);
    if (isDisputed(rivals)) this.count(wasDisputed ? [hold] : rivals, 1);
  }

  private release(hold: Hold): void {
    const rivals = this.holders.get(hold.key) ?? [];
    const wasDisputed = isDisputed(rivals);
    rivals.splice(rivals.indexOf(hold), 1);
    if (rivals.length === 0) this.holders.delete(hold.key);
    if (wasDisputed && !isDisputed(rivals)) this.count(rivals, -1);
  }
}
