import assert from 'node:assert/strict';
import type { DigestReply, StatusReply, WorkReply } from '@muster/payload';
import type { Muster } from '../harness/muster.ts';
import type { Outcome, Row } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import type { Agent, Report } from '../workload/fleet.ts';
import { busyTeam, type Team } from './team.ts';

const SIZES = [6, 25, 60, 100, 150, 1000];
const STATUS = 'subordinate_status';
/** The agent that the questions are about. */
const instanceId = 'agent-0';
const PRICED_ITEM = 'ENG-218';

interface Question {
  asked: string;
  tool: string;
  args: object;
  answeredBy(
    reply: StatusReply & Pick<WorkReply, 'items'> & Pick<DigestReply, 'irreversibleActs'>,
    agents: Agent[],
  ): unknown;
}

const QUESTIONS: Question[] = [
  {
    asked: 'How big is the team?',
    tool: 'list_subordinates',
    args: {},
    answeredBy: ({ total }, agents) => total === agents.length,
  },
  {
    asked: 'Which are idle?',
    tool: 'list_subordinates',
    args: { activity: ['idle'] },
    answeredBy: ({ roster }, agents) => roster.idle.length === Math.floor(agents.length / 3),
  },
  {
    asked: 'Is this one running?',
    tool: STATUS,
    args: { instanceId, detail: 'summary' },
    answeredBy: ({ subordinates }) => subordinates[0]?.activity === 'working',
  },
  {
    asked: 'Which issue is it on?',
    tool: STATUS,
    args: { instanceId, fields: ['work'] },
    answeredBy: ({ subordinates }) => subordinates[0]?.workItem?.title,
  },
  {
    asked: 'Are its files in progress or left over?',
    tool: STATUS,
    args: { instanceId, fields: ['repo'] },
    answeredBy: ({ subordinates }) => subordinates[0]?.repo?.files?.length,
  },
  {
    asked: 'Did anyone push or merge?',
    tool: STATUS,
    args: { has: 'irreversibleActs', detail: 'line' },
    answeredBy: ({ roster }, agents) => roster.working.includes(agents[0]?.name ?? ''),
  },
  {
    asked: 'What is finished but not landed?',
    tool: 'work_status',
    args: { has: 'unlanded' },
    answeredBy: ({ total, items }, agents) => total >= Math.floor(agents.length / 3) && items.length > 0,
  },
  {
    asked: 'What did this issue cost?',
    tool: 'work_status',
    args: { key: PRICED_ITEM },
    answeredBy: ({ items }) => items[0]?.costUsd,
  },
  {
    asked: 'What happened overnight?',
    tool: 'team_digest',
    args: { since: '12h' },
    answeredBy: ({ irreversibleActs }) => irreversibleActs.length > 0,
  },
  { asked: 'The default call', tool: STATUS, args: {}, answeredBy: ({ total }, agents) => total === agents.length },
];

const whole = (count: number): string => count.toLocaleString('en-US');

const showsIssueAndTree = (line: string): boolean => /#\d+.* \d+ (inProgress|leftover)/.test(line);

/** How many agents show both their issue and their tree in one reply, and what the default reply takes. */
async function kept(muster: Muster): Promise<{ byDefault: number; asLines: number; bytes: number }> {
  const content = await muster.callTool(STATUS);
  const { subordinates, lines = [] }: StatusReply = JSON.parse(content);
  const onlyLines: StatusReply<string> = JSON.parse(await muster.callTool(STATUS, { detail: 'line' }));
  const withEntry = subordinates.filter(({ workItem, repo }) => workItem && repo?.dirtyFiles);
  return {
    byDefault: withEntry.length + lines.filter(showsIssueAndTree).length,
    asLines: onlyLines.subordinates.filter(showsIssueAndTree).length,
    bytes: Buffer.byteLength(content),
  };
}

/** The first agent pushes to the trunk, the second takes an item and reports its cost, and every third finishes its run. */
function* aDayPasses(agents: Agent[]): Generator<Report> {
  for (const [seat, agent] of agents.entries()) {
    if (seat === 0)
      yield {
        agent,
        event: { type: 'act.recorded', data: { kind: 'push.trunk', summary: 'Pushed to main', ok: true } },
      };
    if (seat === 1) {
      yield {
        agent,
        event: { type: 'work.started', data: { key: PRICED_ITEM, title: 'The total ignores the quantity' } },
      };
      yield {
        agent,
        event: { type: 'usage.reported', data: { inputTokens: 1_200_000, outputTokens: 19_000, costUsd: 1.42 } },
      };
    }
    if (seat % 3 === 2) yield { agent, event: { type: 'run.ended', data: { outcome: 'completed' } } };
  }
}

async function costs({ muster, fleet }: Team): Promise<string[]> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  await muster.fill(aDayPasses(fleet.agents));
  const cells: string[] = [];
  for (const { asked, tool, args, answeredBy } of QUESTIONS) {
    const content = await muster.callTool(tool, args);
    assert(answeredBy(JSON.parse(content), fleet.agents), `"${asked}" is not answered by ${content}`);
    cells.push(`${whole(Buffer.byteLength(content))} / ${whole(countTokens(content))}`);
  }
  return cells;
}

export async function measureContext(stage: Stage): Promise<Outcome> {
  const call = (tool: string, args: object): string => `\`${tool} ${JSON.stringify(args)}\``;
  const table = [
    ['Bytes / tokens', 'Call'],
    ...QUESTIONS.map(({ asked, tool, args }) => [asked, call(tool, args)]),
    ['Busy agents that keep issue and tree', call(STATUS, {})],
    ['The same, as lines', call(STATUS, { detail: 'line' })],
  ];
  const rows: Row[] = [];
  for (const size of SIZES) {
    const team = await busyTeam(stage, size);
    const { byDefault, asLines, bytes } = await kept(team.muster);
    const column = [`${whole(size)} agents`, ...(await costs(team)), whole(byDefault), whole(asLines)];
    for (const [index, cell] of column.entries()) table[index]?.push(cell);
    const unit = 'agents';
    if (size === 60)
      rows.push({ measure: 'The default reply for 60', unit: 'bytes', muster: [bytes], target: { atMost: 12_000 } });
    if (size === 150)
      rows.push({
        measure: 'Of 150, with issue and tree by default',
        unit,
        muster: [byDefault],
        target: { atLeast: 150 },
      });
    if (size === 100) rows.push({ measure: 'Of 100, with a line', unit, muster: [asLines], target: { atLeast: 100 } });
    await stage.clear();
  }
  return { rows, table };
}
