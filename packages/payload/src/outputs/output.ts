import { countChars, cutMarker, type MessageTally } from '@muster/domain';
import { jsonBytes } from '../budget/bytes.ts';
import type { Output, OutputMessage } from '../replies/outputs.ts';
import type { Judged } from '../team/team.ts';

export interface Caps {
  maxMessages: number;
  maxCharsPerMessage: number;
  maxCharsPerAgent: number;
  maxTotalChars: number;
}

/** An agent, or one of its runs, whose output is asked for. */
export interface Subject {
  member: Judged;
  /** Orders the subjects for paging. */
  seq: number;
  runId?: string;
  /** Off the roster: whatever its activity, it takes no orders. */
  closed?: true;
}

export interface Piece {
  position: number;
  role: string;
  chars: number;
}

/** What is known of a subject before any text is read. */
export interface Transcript {
  subject: Subject;
  tally: MessageTally;
  /** The newest answer, if there is one, then the other messages from the newest back. */
  pieces: Piece[];
  outcome?: string;
  /** Only for a run that failed. */
  stopReason?: string;
  continuedAs?: string;
  reassignedAs?: string;
  /** Only for a run that has not begun. */
  state?: 'queued';
  question?: string;
  /** The newest answer is older than the newest run. */
  answerPredatesRun?: boolean;
}

/** The start of a piece that a reply shows. */
export interface Shown extends Piece {
  text: string;
}

function messageOf({ position, role, chars, text }: Shown): OutputMessage {
  const omitted = chars - countChars(text);
  return omitted > 0
    ? { position, role, text: text + cutMarker(omitted), truncated: true, totalChars: chars }
    : { position, role, text };
}

const isAnswer = ({ tally }: Transcript, { position }: Piece): boolean => position === tally.answerAt;

export function outputOf(transcript: Transcript, shown: Shown[]): Output {
  const { subject, tally, pieces } = transcript;
  const { instanceId, name, verdict } = subject.member;
  const answer = shown.filter((piece) => isAnswer(transcript, piece)).map(messageOf)[0];
  const messages = shown
    .filter((piece) => !isAnswer(transcript, piece))
    .map(messageOf)
    .reverse();
  const messagesOmitted = tally.count - messages.length - (tally.answerAt === undefined ? 0 : 1) || undefined;
  const answerPruned = tally.answerAt !== undefined && pieces[0]?.position !== tally.answerAt;
  return {
    instanceId,
    name,
    activity: verdict.activity,
    reason: verdict.reason,
    closed: subject.closed,
    question: transcript.question,
    runId: subject.runId,
    state: transcript.state,
    outcome: transcript.outcome,
    stopReason: transcript.stopReason,
    continuedAs: transcript.continuedAs,
    reassignedAs: transcript.reassignedAs,
    messageCount: tally.count,
    totalChars: tally.chars,
    truncated:
      answerPruned || messagesOmitted !== undefined || [answer, ...messages].some((message) => message?.truncated),
    latestAssistantText: answer?.text ?? null,
    latestAssistantPosition: tally.answerAt,
    answerPredatesRun: transcript.answerPredatesRun || undefined,
    answerPruned: answerPruned || undefined,
    messages,
    messagesOmitted,
  };
}

/** The most that an output takes with no text in it, and the comma and newline before it. */
export const shellBytes = (transcript: Transcript): number =>
  jsonBytes({ ...outputOf(transcript, []), truncated: false }) + 2;

export function pieceBytes(transcript: Transcript, shown: Shown): number {
  const message = messageOf(shown);
  return isAnswer(transcript, shown) ? jsonBytes(message.text) : jsonBytes(message) + 1;
}
