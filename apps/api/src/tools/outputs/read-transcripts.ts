import { type MessageHead, readMessageHeads, readMessageStarts, readSummaries, type Span } from '@muster/db';
import { type Core, INITIAL_STATE, takeChars } from '@muster/domain';
import {
  type Caps,
  type Card,
  OutputsDraft,
  type OutputsJson,
  type OutputsQuery,
  summaryFields,
  type Texts,
  type Transcript,
  textRequests,
} from '@muster/payload';
import { idsOf, readCards } from '../../reading/members.ts';
import type { Reading } from '../../reading/read-current.ts';
import { spanOf } from '../find-runs.ts';
import type { RunSubject } from './choose-subjects.ts';

type Ending = Pick<Transcript, 'outcome' | 'stopReason'>;

const REASON_CHARS = 120;

/** A run that failed often has no answer to say why. */
function endingOf({ outcome, stopReason }: Ending = {}): Ending {
  return { outcome, stopReason: outcome === 'failed' && stopReason ? takeChars(stopReason, REASON_CHARS) : undefined };
}

function outline(subject: RunSubject, core: Core, card: Card | undefined): Omit<Transcript, 'pieces'> {
  const { run } = subject;
  const question = card?.notes.question;
  if (run?.state === 'open') return { subject, tally: (core.open ?? run).tally.messages, question };
  if (run?.state === 'queued') return { subject, tally: run.tally.messages, state: run.state, question };
  if (run) {
    const { runId, reassignedAs } = run.outline;
    const sequel = { continuedAs: run.continuedAs, reassignedAs };
    const asked = core.asked?.runId === runId ? question : undefined;
    return { subject, tally: run.tally.messages, question: asked, ...endingOf(run.outline), ...sequel };
  }
  const { answerAt } = core.messages;
  const { lastRun } = summaryFields(card, 'runs');
  // An older run's answer may arrive after the open run began.
  const answerPredatesRun =
    answerAt !== undefined &&
    (core.open ? answerAt !== core.open.tally.messages.answerAt : answerAt < (core.lastRunPosition ?? 0));
  return { subject, tally: core.messages, question, ...endingOf(lastRun), answerPredatesRun };
}

/** Reads the lengths of the newest messages first, and then only the text that could ship. */
export async function readTranscripts(
  reading: Reading,
  subjects: RunSubject[],
  caps: Caps,
  budget: number,
): Promise<{ transcripts: Transcript[]; texts: Texts }> {
  const { db, scope, moment } = reading;
  const members = subjects.map(({ member }) => member);
  const cores = await readSummaries(db, scope, 'core', idsOf(members));
  const cards = await readCards(reading, members);
  const outlines = subjects.map((subject) => {
    const core = cores.get(subject.member.instanceId);
    return outline(subject, core ? JSON.parse(core) : INITIAL_STATE.core, cards.get(subject.member.instanceId));
  });

  const spans = subjects.map(
    ({ member: { instanceId }, run }): Span =>
      run ? spanOf(instanceId, run, moment.position) : { instanceId, first: 0, last: moment.position },
  );
  // The answer has a span of its own, since any number of other messages may have followed it.
  const answerSpans = outlines.map(({ subject, tally: { answerAt = 0 } }) => ({
    instanceId: subject.member.instanceId,
    first: answerAt,
    last: answerAt,
  }));
  const heads = await readMessageHeads(db, scope.workspaceId, [...spans, ...answerSpans], caps.maxMessages + 2);
  const transcripts = outlines.map((each, index) => {
    const others = (heads[index] as MessageHead[]).filter(({ position }) => position !== each.tally.answerAt);
    return { ...each, pieces: [...(heads[subjects.length + index] as MessageHead[]), ...others] };
  });
  return {
    transcripts,
    texts: await readMessageStarts(db, scope.workspaceId, textRequests(transcripts, caps, budget)),
  };
}

export async function readOutputs(reading: Reading, query: Omit<OutputsQuery, 'moment'>): Promise<OutputsJson> {
  const draft = new OutputsDraft({ ...query, moment: reading.moment });
  const { transcripts, texts } = await readTranscripts(reading, draft.candidates, query.caps, query.budget);
  return draft.write(transcripts, texts);
}
