import { Refusal, splitCut } from '@muster/domain';
import { bytesOf, jsonBytes } from '../budget/bytes.ts';
import { type JsonOf, toJson, toJsonWithList } from '../replies/json.ts';
import {
  agentOutputReply,
  type Limit,
  type Output,
  type OutputsReply,
  output,
  outputsReply,
} from '../replies/outputs.ts';
import { wholeSeconds } from '../replies/values.ts';
import { greatestSeq, Walk } from '../team/paging.ts';
import { Roster } from '../team/roster.ts';
import { caveatsOf, headcount, type Labeller, type Moment } from '../team/team.ts';
import { type FittedOutputs, fitOutputs, leastBytes, type Texts } from './fit-outputs.ts';
import type { Caps, Subject, Transcript } from './output.ts';

const CUT_NOTE =
  'For a cut text, call subordinate_history with its position; for omitted messages or a cut question, with instanceId.';
const PAGE_NOTE = 'For the other agents, call orchestration_read_run_outputs with the same selection and nextCursor.';
const LONGEST_LIMIT: Limit = 'maxCharsPerMessage';
/** No output takes less. */
const LEAST_OUTPUT_BYTES = 140;

const isCut = ({ truncated, question = '' }: Output): boolean => truncated || splitCut(question).omitted > 0;

/** The reply of `orchestration_read_agent`. */
export function writeAgentOutput(
  moment: Moment,
  transcript: Transcript,
  texts: Texts,
  caps: Caps,
  budget: number,
): JsonOf<typeof agentOutputReply> {
  const head = { asOf: wholeSeconds(moment.asOf), ...caveatsOf(moment) };
  const room = budget - jsonBytes({ ...head, limitedBy: LONGEST_LIMIT, note: CUT_NOTE, output: 0 });
  const { outputs, limitedBy } = fitOutputs([transcript], texts, caps, { whole: room, paged: room, complete: true });
  return toJson(agentOutputReply, {
    ...head,
    limitedBy,
    note: outputs.some(isCut) ? CUT_NOTE : undefined,
    output: outputs[0] as Output,
  });
}

export type OutputsJson = JsonOf<typeof outputsReply>;

export interface OutputsQuery {
  moment: Moment;
  /** In the order that their outputs are wanted. */
  subjects: Subject[];
  label: Labeller;
  /** Stands for the arguments that chose the subjects, which a cursor is only good with. */
  selection: string;
  cursor?: string;
  caps: Caps;
  budget: number;
  /** Set by a wait. */
  done?: boolean;
}

/** The reply of the tools that read several outputs: load the transcripts of `candidates`, then `write`. */
export class OutputsDraft {
  readonly candidates: Subject[];
  private readonly walk: Walk;
  private readonly remaining: Subject[];
  private readonly roster: Roster;

  constructor(private readonly query: OutputsQuery) {
    const { subjects, cursor, selection, budget, caps } = query;
    this.walk = new Walk(cursor);
    if (cursor !== undefined && this.walk.query !== selection) {
      throw new Refusal(
        'invalid_cursor',
        'cursor belongs to another selection; pass it with the same instanceIds, batch or runIds as before.',
      );
    }
    this.remaining = this.walk.remaining(subjects);
    this.roster = new Roster([...new Set(subjects.map(({ member }) => member))], query.label);
    const most = Math.min(
      Math.floor((budget - this.namesWanted()) / LEAST_OUTPUT_BYTES),
      Math.floor(caps.maxTotalChars / 10),
    );
    this.candidates = this.remaining.slice(0, Math.max(1, most));
  }

  /** For a wait that expired, or for which nothing is left: who is doing what, and no outputs. */
  writeExpired(isFinal = false): OutputsJson {
    const note = isFinal ? undefined : 'Not settled yet. This is no failure: call again to go on waiting.';
    const reply = (names: number): OutputsJson => toJson(outputsReply, { ...this.head(names), note });
    return reply(this.roster.fit(this.query.budget - bytesOf(reply(0))).count);
  }

  write(transcripts: Transcript[], texts: Texts): OutputsJson {
    const { subjects, selection, caps, budget } = this.query;
    const widest = this.frame(0, { outputs: [], limitedBy: LONGEST_LIMIT }, false, `${CUT_NOTE} ${PAGE_NOTE}`);
    const room = budget - bytesOf(widest);
    const cursorBytes = this.walk.cursorBytes(transcripts.length, greatestSeq(subjects), selection);
    const [first] = transcripts;
    const names = this.roster.fit(Math.min(this.namesWanted(), room - cursorBytes - (first ? leastBytes(first) : 0)));
    const whole = room - names.bytes;
    const fitted = fitOutputs(transcripts, texts, caps, {
      whole,
      paged: whole - cursorBytes,
      complete: transcripts.length === this.remaining.length,
    });

    const paged = fitted.outputs.length < this.remaining.length;
    const cut = fitted.outputs.some(({ truncated }) => truncated);
    const nextCursor = paged
      ? this.walk.next(subjects, this.remaining.slice(0, fitted.outputs.length), selection)
      : undefined;
    return this.frame(
      names.count,
      fitted,
      cut || paged,
      [fitted.outputs.some(isCut) && CUT_NOTE, paged && PAGE_NOTE].filter(Boolean).join(' '),
      nextCursor,
    );
  }

  /** The first page names everyone that it can; a later one is for the outputs. */
  private namesWanted(): number {
    const { cursor, budget } = this.query;
    return Math.min(this.roster.bytes, cursor === undefined ? budget : Math.max(this.roster.leastBytes, budget / 4));
  }

  private head(names: number): Omit<OutputsReply, 'outputs'> {
    const { moment, done } = this.query;
    const { members } = this.roster;
    return {
      ...headcount(members, moment),
      roster: this.roster.names(names),
      rosterOmitted: members.length - names || undefined,
      done,
      position: done === undefined ? undefined : moment.position,
      ...caveatsOf(moment),
    };
  }

  private frame(
    names: number,
    { outputs, limitedBy }: FittedOutputs,
    truncated: boolean,
    note: string,
    nextCursor?: string,
  ): OutputsJson {
    const head = { ...this.head(names), truncated, limitedBy, note: note || undefined, nextCursor };
    return toJsonWithList(
      outputsReply,
      head,
      'outputs',
      outputs.map((each) => toJson(output, each)),
    );
  }
}
