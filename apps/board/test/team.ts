import { type Api, event, type TestAgent } from '../../../testing/index.ts';

const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
const at = (minutes: number, type: string, data: object = {}) => event(type, data, { at: ago(minutes) });

function tree(minutes: number, repo: string, branch: string, files: Record<string, number>, more: object = {}) {
  return at(minutes, 'tree.observed', {
    repo: { name: repo, githubRepo: `acme/${repo}`, host: 'build-1', path: `/src/${repo}/${branch}` },
    branch,
    head: `${minutes}`,
    files: Object.entries(files).map(([path, age]) => ({
      path,
      status: 'modified',
      hash: `${age}`,
      modifiedAt: ago(age),
    })),
    ...more,
  });
}

function begin(minutes: number, runId: string, repo: string, issue: number, title: string, objective: string) {
  return [
    at(minutes, 'run.started', { runId, objective }),
    at(minutes - 1, 'work.started', {
      key: `#${issue}`,
      title,
      url: `https://github.com/acme/${repo}/issues/${issue}`,
    }),
  ];
}

const finish = (minutes: number, issue: number, summary: string) => [
  at(minutes + 1, 'work.finished', { key: `#${issue}`, outcome: 'done' }),
  at(minutes, 'run.ended', { outcome: 'completed', summary }),
];
const act = (minutes: number, kind: string, summary: string, command?: string) =>
  at(minutes, 'act.recorded', { kind, summary, command, ok: true });
const cost = (minutes: number, costUsd: number) =>
  at(minutes, 'usage.reported', {
    costUsd,
    inputTokens: Math.round(costUsd * 210_000),
    outputTokens: Math.round(costUsd * 9000),
  });

export const QUESTION = 'Should a partial refund return the shipping fee, or only a full one?';

const left = { 'src/tax/rates.ts': 95, 'src/tax/rates.test.ts': 92 };

const STORIES: Record<string, () => (object | object[])[]> = {
  Docs: () => [
    begin(70, 'd1', 'docs', 54, 'Document webhook retries', 'Write up the retry schedule'),
    tree(70, 'docs', 'webhook-retries', {}, { baseline: true }),
    tree(22, 'docs', 'webhook-retries', {}),
    cost(21, 0.84),
    finish(20, 54, 'Opened a pull request.'),
  ],
  Search: () => [
    begin(34, 's1', 'shop', 231, 'Search ignores accents', 'Fix accent folding in product search'),
    tree(34, 'shop', 'fix/231-accents', {}, { baseline: true }),
    tree(3, 'shop', 'fix/231-accents', { 'src/search/fold.ts': 4, 'src/catalog/product.ts': 3 }),
    cost(3, 1.92),
  ],
  Checkout: () => [
    at(190, 'agent.connected', { engine: 'claude-code', host: 'build-1' }),
    begin(185, 'r1', 'shop', 204, 'Coupons stack twice', 'Stop coupons from stacking'),
    act(150, 'commit', 'Apply each coupon once'),
    act(141, 'pr.open', 'Opened #209'),
    cost(139, 2.1),
    finish(138, 204, 'Fixed, with a regression test.'),
    begin(128, 'r2', 'shop', 211, 'Tax rounds per line', 'Round tax once an order'),
    tree(128, 'shop', 'fix/218-refunds', {}, { baseline: true }),
    at(115, 'run.paused', { reason: 'permission', question: 'npm run migrate' }),
    at(103, 'run.progressed', { note: 'npm test' }),
    tree(90, 'shop', 'fix/218-refunds', left),
    cost(89, 1.35),
    at(88, 'run.ended', { outcome: 'failed', stopReason: 'Out of iterations' }),
    begin(64, 'r3', 'shop', 218, 'Partial refunds overpay', 'Make partial refunds add up'),
    tree(64, 'shop', 'fix/218-refunds', left, { baseline: true }),
    act(31, 'commit', 'Split a refund by line'),
    tree(
      14,
      'shop',
      'fix/218-refunds',
      { ...left, 'src/refunds/split.ts': 18, 'src/refunds/split.test.ts': 15, 'src/refunds/fees.ts': 14 },
      { unpushed: 1 },
    ),
    at(13, 'message.recorded', {
      role: 'assistant',
      text: 'The overpayment came from spreading the discount over every line, refunded or not. That is fixed, and 14 new tests pass.\n\nOne case is open: the code returns the shipping fee with any refund, while the help centre says only with a full one.',
    }),
    cost(13, 2.67),
    at(12, 'run.paused', { reason: 'question', question: QUESTION }),
  ],
  Billing: () => [
    begin(52, 'b1', 'billing', 87, 'Invoices time out past 500 lines', 'Speed up invoice rendering'),
    tree(52, 'billing', 'perf/invoices', {}, { baseline: true }),
    tree(25, 'billing', 'perf/invoices', { 'render/pdf.go': 26 }),
    cost(24, 3.05),
    at(24, 'run.progressed', { note: 'go test ./... -run Invoice -count=50' }),
    at(23, 'agent.disconnected'),
  ],
  Infra: () => [
    begin(41, 'i1', 'infra', 12, 'Rotate the staging certificates', 'Rotate certificates before Friday'),
    tree(41, 'infra', 'main', {}, { baseline: true }),
    act(9, 'push.trunk', 'Pushed 2 commits to main', 'git push origin main'),
    cost(8, 1.18),
  ],
  Catalog: () => [
    begin(27, 'c1', 'shop', 226, 'Variants lose their images', 'Keep images when a variant is copied'),
    tree(27, 'shop', 'fix/226-variants', {}, { baseline: true }),
    tree(2, 'shop', 'fix/226-variants', {
      'src/catalog/product.ts': 5,
      'src/catalog/variant.ts': 2,
      'src/catalog/images.ts': 2,
    }),
    cost(2, 1.47),
  ],
  Mobile: () => [
    begin(48, 'm1', 'mobile', 340, 'Offline basket', 'Keep the basket while offline'),
    tree(48, 'mobile', 'offline-basket', {}, { baseline: true }),
    tree(7, 'mobile', 'offline-basket', { 'Basket/Store.swift': 8, 'Basket/Sync.swift': 7 }),
    cost(6, 4.6),
    at(6, 'run.paused', { reason: 'rate_limit', until: ago(-45) }),
  ],
};

/** A made-up team that shows each thing the board draws. Search and Catalog report to Checkout. */
export async function seedFleet(muster: Api) {
  const agents: Record<string, TestAgent> = {};
  for (const name of Object.keys(STORIES)) {
    agents[name] = await muster.register(name, { instanceId: name.toLowerCase(), config: { mergeAuthority: 'pr' } });
  }
  for (const id of ['search', 'catalog'])
    await muster.http('PATCH', `/v1/instances/${id}`, { supervisorId: 'checkout' });
  for (const [name, story] of Object.entries(STORIES)) await agents[name].report(...story());
  return agents;
}

/** Working agents, each with an item and a dirty file of its own. */
export async function seedCrowd(muster: Api, count: number) {
  const numbers = Array.from({ length: count }, (_, index) => index + 1).values();
  const seat = async () => {
    for (const number of numbers) {
      const agent = await muster.register(`worker ${number}`);
      await agent.report(
        begin(5, 'r1', 'shop', 1000 + number, `Chore ${number}`, 'Work through the backlog'),
        tree(1, 'shop', `chore-${number}`, { [`src/chore-${number}.ts`]: 2 }),
        cost(1, 0.25),
      );
    }
  };
  await Promise.all(Array.from({ length: 16 }, seat));
}

const DAY = 24 * 60;

type Tip = { stage: string; pr: object };

interface Chore {
  repo: string;
  issue: number;
  title: string;
  /** When it began. */
  minutes: number;
  costUsd: number;
}

/** An item from its first edit to a pull request. `tip` is what a later look found of it. */
function delivered({ repo, issue, title, minutes, costUsd }: Chore, tip: Tip) {
  const branch = `fix/${issue}`;
  const head = `${issue}c9e41b07d2`;
  const pr = { number: issue + 5, url: `https://github.com/acme/${repo}/pull/${issue + 5}` };
  const committed = tree(minutes - 24, repo, branch, {}, { head, unpushed: 0 });
  return [
    begin(minutes, `r${issue}`, repo, issue, title, `Fix #${issue}, with a test`),
    tree(minutes, repo, branch, {}, { baseline: true, unpushed: 0 }),
    tree(
      minutes - 15,
      repo,
      branch,
      { 'src/cart/total.ts': minutes - 12, 'src/cart/total.test.ts': minutes - 14 },
      { head: `${minutes}` },
    ),
    at(minutes - 18, 'run.progressed', { check: true, command: 'npm test', ok: true }),
    act(minutes - 21, 'commit', 'Round the total once'),
    act(minutes - 23, 'push', `Pushed ${branch}`),
    committed,
    at(minutes - 25, 'act.recorded', {
      kind: 'pr.open',
      summary: `Opened #${pr.number}`,
      ok: true,
      ref: branch,
      ...pr,
    }),
    cost(minutes - 26, costUsd),
    at(minutes - 26, 'message.recorded', {
      role: 'assistant',
      text: 'Fixed, with a regression test. It is in review.',
    }),
    finish(minutes - 28, issue, 'Opened a pull request.'),
    at(minutes - 40, 'delivery.observed', {
      repo: committed.data.repo,
      tips: [{ head, branch, stage: tip.stage, pr: { ...pr, ...tip.pr } }],
    }),
  ];
}

const LANDED = { stage: 'landed', pr: { state: 'merged' } };

/** Adds earlier days, pull requests and a backlog to the made-up team. */
export async function seedWork(muster: Api) {
  const agents = await seedFleet(muster);
  const fixer = await muster.register('Fixer', { instanceId: 'fixer' });
  const chores: [number, string, number, number, Tip][] = [
    [171, 'Prices lose their cents', 9 * DAY, 3.4, LANDED],
    [183, 'The basket forgets its coupon', 6 * DAY, 7.15, LANDED],
    [188, 'Gift cards expire early', 6 * DAY - 90, 2.3, LANDED],
    [192, 'Stock goes below zero', 3 * DAY, 5.6, LANDED],
    [197, 'Receipts show the wrong date', 2 * DAY, 11.2, LANDED],
    [201, 'Totals are a cent off', 300, 2.45, LANDED],
    [215, 'Shipping is charged twice', 160, 1.7, { stage: 'pushed', pr: { state: 'open', checks: 'failing' } }],
  ];
  for (const [issue, title, minutes, costUsd, tip] of chores)
    await fixer.report(...delivered({ repo: 'shop', issue, title, minutes, costUsd }, tip));
  await muster.lead.tool('delegate_goal', {
    repo: 'acme/shop',
    objective: 'Add the refund page.',
    workItem: { key: '#240', title: 'A page for refunds' },
    after: ['#218'],
  });
  return { ...agents, Fixer: fixer };
}
