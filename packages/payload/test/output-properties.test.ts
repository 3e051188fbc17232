import { countChars, type Run, splitCut, takeChars } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { START, start, TestAgent, work } from '../../domain/test/support/agent.ts';
import { awkwardText, SEED } from '../../domain/test/support/histories.ts';
import {
  type Caps,
  type HistoryEntry,
  type Judged,
  type Output,
  OutputsDraft,
  type StatusReply,
  type Subject,
  sum,
  type Transcript,
  textRequests,
  writeAgentOutput,
  writeClosed,
  writeDelegation,
  writeHistory,
  writeTextPage,
} from '../src/index.ts';
import { anyBudget, anyTeam, checked, namesIn, project, TestTeam } from './support/team.ts';

const anyCaps: fc.Arbitrary<Caps> = fc.record({
  maxMessages: fc.constantFrom(1, 2, 20, 100),
  maxCharsPerMessage: fc.constantFrom(50, 700, 4000, 100_000),
  maxCharsPerAgent: fc.constantFrom(100, 3000, 24_000, 500_000),
  maxTotalChars: fc.constantFrom(1000, 120_000, 2_000_000),
});

/** Reads as the server does: lengths first, then only the text that the payload asks for. */
function read(team: TestTeam, subjects: Subject[], caps: Caps, budget: number) {
  const bodies = new Map<number, string>();
  const transcripts = subjects.map((subject): Transcript => {
    const { agent } = team.seat(subject.member.instanceId);
    const { messages } = agent.state.core;
    const shift = subject.seq * 1000;
    const all = agent.log.filter(({ type }) => type === 'message.recorded').toReversed();
    for (const { position } of all) bodies.set(position + shift, agent.bodies.get(position) as string);
    const pieces = all.toSorted(
      (one, other) => Number(other.position === messages.answerAt) - Number(one.position === messages.answerAt),
    );
    const tally = { ...messages, answerAt: messages.answerAt && messages.answerAt + shift };
    const { question } = team.seat(subject.member.instanceId).rendering.card.notes;
    return {
      subject,
      tally,
      question,
      pieces: pieces.map(({ position, data }) => ({ ...JSON.parse(data), position: position + shift })),
    };
  });
  const requests = textRequests(transcripts, caps, budget);
  expect(sum(requests.map(({ chars }) => chars))).toBeLessThanOrEqual(budget + 400 * subjects.length);
  return {
    transcripts,
    bodies,
    texts: new Map(
      requests.map(({ position, chars }) => [position, { text: takeChars(bodies.get(position) as string, chars) }]),
    ),
  };
}

/** Gives how many characters the output shows. */
function expectHonestOutput(output: Output, bodies: Map<number, string>, caps: Caps) {
  const answer =
    output.latestAssistantText === null
      ? []
      : [{ position: output.latestAssistantPosition as number, text: output.latestAssistantText }];
  const cuts = [...answer, ...output.messages].map(({ position, text }) => {
    const { kept, omitted } = splitCut(text);
    const body = bodies.get(position) as string;
    expect([kept !== '', body.startsWith(kept), countChars(kept) + omitted]).toEqual([true, true, countChars(body)]);
    expect(countChars(kept)).toBeLessThanOrEqual(caps.maxCharsPerMessage);
    return { chars: countChars(kept), omitted };
  });
  const positions = output.messages.map(({ position }) => position);
  expect(positions).toEqual(positions.toSorted((one, other) => one - other));
  expect(positions).not.toContain(output.latestAssistantPosition);
  expect(answer.length).toBe(output.latestAssistantPosition === undefined ? 0 : 1);
  expect(cuts.length + (output.messagesOmitted ?? 0)).toBe(output.messageCount);
  expect(output.truncated).toBe(output.messagesOmitted !== undefined || cuts.some(({ omitted }) => omitted > 0));
  expect(positions.length).toBeLessThanOrEqual(caps.maxMessages);
  expect(sum(cuts.map(({ chars }) => chars))).toBeLessThanOrEqual(caps.maxCharsPerAgent);
  return sum(cuts.map(({ chars }) => chars));
}

const subjectsOf = (team: TestTeam) => team.view.team.map((member) => ({ member, seq: member.seq }));

test('outputs keep the budget and every cap, say what limited them, and drop no agent over the pages', () => {
  fc.assert(
    fc.property(anyTeam, anyBudget, anyCaps, (team, budget, caps) => {
      const query = {
        moment: team.moment,
        subjects: subjectsOf(team),
        label: team.view.label,
        selection: '',
        caps,
        budget,
      };
      const seen = new Set<string>();
      let cursor: string | undefined;
      do {
        const draft = new OutputsDraft({ ...query, cursor });
        const { transcripts, texts, bodies } = read(team, draft.candidates, caps, budget);
        const page = checked<StatusReply & { outputs: Output[]; truncated: boolean; limitedBy?: string }>(
          draft.write(transcripts, texts),
          budget,
        );
        expect([page.total, namesIn(page).length + (page.rosterOmitted ?? 0)]).toEqual([
          team.members.length,
          team.members.length,
        ]);
        expect(sum(page.outputs.map((output) => expectHonestOutput(output, bodies, caps)))).toBeLessThanOrEqual(
          caps.maxTotalChars,
        );
        expect(page.limitedBy !== undefined).toBe(page.truncated);
        if (page.nextCursor) expect(page.outputs.length).toBeGreaterThan(0);
        for (const { instanceId } of page.outputs) seen.add(instanceId);
        cursor = page.nextCursor;
      } while (cursor);
      expect(seen.size).toBe(team.members.length);

      const expired = checked<StatusReply>(new OutputsDraft({ ...query, done: false }).writeExpired(), budget);
      expect(namesIn(expired).length + (expired.rosterOmitted ?? 0)).toBe(team.members.length);
    }),
    { seed: SEED, numRuns: 60 },
  );
});

test("one agent's output and each of its runs keep the budget", () => {
  fc.assert(
    fc.property(anyTeam, anyBudget, anyCaps, (team, budget, caps) => {
      for (const subject of subjectsOf(team).slice(0, 4)) {
        const { transcripts, texts, bodies } = read(team, [subject], caps, budget);
        const { output } = checked<{ output: Output }>(
          writeAgentOutput(team.moment, transcripts[0] as Transcript, texts, caps, budget),
          budget,
        );
        expectHonestOutput(output, bodies, caps);
        const { replay, state } = team.seat(subject.member.instanceId).agent;
        for (const [key, fact] of replay.facts) {
          if (!key.startsWith('run:')) continue;
          const run = fact as Run;
          const delegation = {
            member: subject.member,
            run,
            open: run.state === 'open' ? state.core.open : undefined,
            item: state.work.current,
          };
          const reply = checked<{ acts?: unknown[]; actsOmitted?: number }>(
            writeDelegation(team.moment, delegation, budget),
            budget,
          );
          if (reply.acts) expect(reply.acts.length + (reply.actsOmitted ?? 0)).toBe(run.actsCount);
        }
      }
    }),
    { seed: SEED, numRuns: 100 },
  );
});

test('a run whose identifiers overflow the budget still gives its state', () => {
  const id = (last: string) => '\u0001'.repeat(127) + last;
  const agent = new TestAgent().send(
    start(id('1'), { continues: id('0') }),
    work(id('k')),
    start(id('2')),
    work(id('k')),
  );
  const { view, moment } = new TestTeam([{ ...project(agent), instanceId: '🧾'.repeat(128), name: 'Shop' }]);
  const run = agent.replay.facts.get(`run:${id('1')}`) as Run;
  const delegation = { member: view.team[0] as Judged, run, item: agent.state.work.current };
  expect(checked(writeDelegation(moment, delegation, 4000), 4000)).toMatchObject({ outcome: 'superseded' });
});

test('a page of history keeps the budget, is never empty, and leads on to what it left out', () => {
  const item = fc.record({ name: awkwardText(210), runId: awkwardText(128), whole: awkwardText(3000) });
  fc.assert(
    fc.property(
      fc.array(item, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.integer({ min: 1, max: 60 }),
      anyBudget,
      (found, limit, budget) => {
        const items = found.map(({ whole, ...rest }, index) => ({
          ...rest,
          position: 100 - index,
          at: START,
          type: 'message.recorded',
          role: 'tool',
          offset: 0,
          excerpt: takeChars(whole, 400),
          chars: countChars(whole),
        }));
        const { entries, nextBefore } = checked<{ entries: HistoryEntry[]; nextBefore?: number }>(
          writeHistory({ items, limit }, [], budget),
          budget,
        );
        expect(entries.length).toBeGreaterThan(0);
        expect(nextBefore).toBe(entries.length < items.length ? entries.at(-1)?.position : undefined);
        expect(entries.map(({ text }) => countChars(splitCut(text).kept) + splitCut(text).omitted)).toEqual(
          items.slice(0, entries.length).map(({ chars }) => chars),
        );
      },
    ),
    { seed: SEED },
  );
});

test('the pages of a text join to the whole', () => {
  fc.assert(
    fc.property(awkwardText(30_000), anyBudget, (whole, budget) => {
      let joined = '';
      for (let offset: number | undefined = 0; offset !== undefined; ) {
        const from = [...whole].slice(offset, offset + budget).join('');
        const page: { text: string; nextOffset?: number } = checked(
          writeTextPage(from, offset, countChars(whole), [], budget),
          budget,
        );
        joined += page.text;
        offset = page.nextOffset;
      }
      expect(joined).toBe(whole);
    }),
    { seed: SEED, numRuns: 30 },
  );
});

test('closing a large batch counts what it cannot list', () => {
  const ids = Array.from({ length: 900 }, (_, index) => `agent-${index}`);
  const skipped = ids.map((instanceId) => ({ instanceId, name: instanceId, reason: 'run_open' }));
  const reply = checked<{ closed: string[]; closedOmitted: number; skipped: object[]; skippedOmitted: number }>(
    writeClosed(ids, skipped, [], 4000),
    4000,
  );
  expect([
    reply.closed.length + reply.closedOmitted,
    reply.skipped.length + reply.skippedOmitted,
    reply.closed.length > 0,
  ]).toEqual([900, 900, true]);
});
