import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { latency } from '../harness/load.ts';
import { contentOf, Muster } from '../harness/muster.ts';
import { latencyRow, type Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { type Agent, Fleet, type Report } from '../workload/fleet.ts';
import { proseOf } from '../workload/script.ts';

const HIGHEST_CAPS = {
  maxMessages: 100,
  maxCharsPerMessage: 100_000,
  maxCharsPerAgent: 500_000,
  maxTotalChars: 2_000_000,
  maxBytes: 24_000,
};

function* conversation(agents: Agent[], messages: number, chars: number): Generator<Report> {
  const text = proseOf(chars);
  for (const agent of agents) {
    yield { agent, event: { type: 'run.started', data: { runId: 'talk', objective: 'Explain the failing test' } } };
    for (let count = 1; count <= messages; count++)
      yield { agent, event: { type: 'message.recorded', data: { role: count % 2 ? 'user' : 'assistant', text } } };
  }
}

export async function measureMessages(stage: Stage): Promise<Outcome> {
  const [many, few] = [stage.size(100_000, 10_000), 100];
  const fleet = new Fleet(2);
  const [talkative, terse] = fleet.agents as [Agent, Agent];
  const muster = await Muster.start(stage, 'muster serve', fleet);
  await muster.fill(conversation([talkative], many, 500));
  await muster.fill(conversation([terse], few, 500));
  await muster.vacuum();
  const read = ({ instanceId }: Agent, messages: number): Promise<number> =>
    latency(muster.server.port, muster.toolRequest('orchestration_read_agent', { instanceId }), 100, (body) =>
      assert.equal(JSON.parse(contentOf(body)).output.messageCount, messages),
    );
  const { long, short } = await stage.interleave({
    long: () => stage.timed(() => read(talkative, many)),
    short: () => read(terse, few),
  });
  const measure = `Reading an agent with ${many.toLocaleString('en-US')} messages`;
  return { rows: [latencyRow(measure, long, `one with ${few}`, short, 1.5)] };
}

async function readEveryOutput(muster: Muster): Promise<Set<string>> {
  const seen = new Set<string>();
  let cursor: string | undefined;
  do {
    const page: { outputs: { instanceId: string }[]; nextCursor?: string } = JSON.parse(
      await muster.callTool('orchestration_read_run_outputs', { ...HIGHEST_CAPS, cursor }),
    );
    for (const { instanceId } of page.outputs) seen.add(instanceId);
    cursor = page.nextCursor;
  } while (cursor);
  return seen;
}

/** Each round has a new process: one that has grown once need not grow again. */
export async function measureOutputs(stage: Stage): Promise<Outcome> {
  const fleet = new Fleet(stage.size(200, 40));
  const muster = await Muster.start(stage, 'muster serve', fleet);
  await muster.fill(conversation(fleet.agents, 10, 100_000));

  async function growth(): Promise<number> {
    await muster.launch();
    await muster.callTool('subordinate_status');
    const samples = [await muster.server.residentMb()];
    const reading = stage.timed(() => readEveryOutput(muster));
    for (let seen: Set<string> | undefined; !seen; ) {
      seen = await Promise.race([reading, sleep(10, undefined)]);
      samples.push(await muster.server.residentMb());
    }
    assert.equal((await reading).size, fleet.agents.length, 'An agent was left out.');
    return Math.max(...samples) - (samples[0] ?? 0);
  }

  const { added } = await stage.interleave({ added: growth });
  const measure = `Memory added by reading ${fleet.agents.length} agents with 1 MB of text each`;
  return { rows: [{ measure, unit: 'MB', muster: added, target: { atMost: 50 } }] };
}
