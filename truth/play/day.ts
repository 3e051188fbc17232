import { join } from 'node:path';
import type { Relay } from '../../faults/rig/index.ts';
import type { Happening } from '../clients/index.ts';
import {
  type Call,
  type Checkout,
  type Conversation,
  type DirtyFile,
  type Item,
  isOpen,
  type Order,
  type Seat,
  type Tree,
} from '../oracle/facts.ts';
import { History } from '../oracle/history.ts';
import type { Truth } from '../oracle/truth.ts';
import type { Plant } from '../plants.ts';
import type { Machine } from '../stage/machine.ts';
import type { Lead } from '../stage/server.ts';

/** Each checkout's repository and folder. The last two are there only once an agent has made them. */
const LAYOUT = {
  shop: ['shop', 'shop'],
  api: ['api', 'api'],
  'shop-b': ['shop', 'shop-b'],
  'shop-c': ['shop', 'shop-c'],
  nook: ['shop', 'shop/.claude/worktrees/nook'],
} as const;

const REPOSITORIES = `mkdir forge
  for repo in shop api; do (
    git init -q --bare forge/$repo.git; git init -q $repo; cd $repo; mkdir src
    for file in index cart price tax; do echo "// $file" > src/$file.js; done
    git add src; git commit -qm start
    git remote add origin "$HOME/forge/$repo.git"; git push -qu origin main
    git clone -q ../forge/$repo.git ../forge/$repo
  ) done
  git -C shop worktree add -q --no-track -b vk/7305-tidy-footer ../shop-b`;

/** A hook gives the server a second. One that took longer may have left its events in the spool. */
const SLOW_HOOK_MS = 1000;

/** One machine's working day: its world, and the record of what has really happened in it. */
export class Day implements Truth {
  readonly history: History;
  readonly checkouts: Checkout[];
  readonly seats: Seat[] = [];
  readonly conversations: Conversation[] = [];
  readonly items: Item[] = [];
  readonly calls: Call[] = [];
  readonly orders: Order[] = [];
  /** For each repository, the newest last. */
  readonly stashes = new Map<string, { checkout: Checkout; head?: string; files: Map<string, DirtyFile> }[]>();
  serverAway = false;
  /** Whether events may still be on their way, so that no status could be expected to show them. */
  behind = false;
  slowHooks = 0;
  private marks = 0;

  constructor(
    readonly machine: Machine,
    readonly lead: Lead,
    readonly network: Relay,
    readonly plant: Plant,
  ) {
    machine.must(machine.home, REPOSITORIES);
    this.history = new History(machine);
    this.checkouts = Object.entries(LAYOUT).map(([name, [repo, folder]]) => ({
      name,
      repo,
      path: join(machine.home, folder),
    }));
    for (const checkout of this.checkouts.slice(0, 3)) this.history.look(checkout);
  }

  /** A word that nothing else in the day has. It is of letters, so that it cannot pass for an item's number. */
  mark(): string {
    return String(++this.marks + 10).replace(/\d/g, (digit) => 'bcdfghjkmn'.charAt(Number(digit)));
  }

  existing(): Checkout[] {
    return this.checkouts.filter((checkout) => this.history.now.trees.has(checkout));
  }

  checkout(name: string | undefined): Checkout | undefined {
    return this.existing().find((checkout) => checkout.name === name);
  }

  tree(checkout: Checkout): Tree {
    return this.history.now.trees.get(checkout) as Tree;
  }

  conversation(name: string): Conversation | undefined {
    return this.conversations.find((conversation) => conversation.name === name);
  }

  seatOf(conversation: Conversation): Seat | undefined {
    return this.seats.find(({ holder }) => holder === conversation);
  }

  /**
   * Runs the client's hook, if it has one for this, and gives its reply. The conversation is then known to be as
   * `told`, and the hook was bound to look at the checkouts in `looks`.
   */
  async happen(
    conversation: Conversation,
    happening: Happening,
    told: Conversation['told'],
    looks: Checkout[] = [],
  ): Promise<string | undefined> {
    const { client, session } = conversation;
    const heardAs = this.plant.mishear ? this.plant.mishear(happening) : happening;
    const payload = heardAs && client.payload(session, heardAs);
    if (heardAs && !payload) return undefined;
    const began = Date.now();
    const reply = payload ? await this.machine.hook(client, session.cwd, payload) : '';
    const slow = Date.now() - began > SLOW_HOOK_MS;
    this.slowHooks += Number(slow);
    this.behind = this.serverAway || slow;
    conversation.heard += reply;
    conversation.told =
      happening.kind === 'answered' && payload && client.understand(reply, payload).next ? 'working' : told;
    for (const call of this.calls)
      if (call.conversation === conversation && call.state === 'cut') call.state = 'settled';

    const seat = this.seatOf(conversation);
    const { tick } = this.history;
    for (const checkout of slow ? [] : looks)
      seat?.looks.set(checkout, { first: seat.looks.get(checkout)?.first ?? tick, last: tick });
    this.history.noteOpen(this.conversations.filter(isOpen).map(({ stretch }) => stretch));
    return reply;
  }
}
