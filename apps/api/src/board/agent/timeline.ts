import { type Act, type AgentState, countsAsIrreversible, type LogEvent, type RunOutline } from '@muster/domain';
import type { Keyed, Span, Timeline, TimelineAct } from '../replies.ts';
import type { RecentPast } from './recent-past.ts';

/** A row of spans, of which at most one is open. */
class Lane<Subject> {
  readonly spans: Keyed<Span> = {};
  private open?: { id: unknown; subject: Subject; span: Span };

  /** Ends the open span, and begins another, whenever `id` changes. */
  follow(
    { at, position }: LogEvent,
    id: unknown,
    subject: Subject | undefined,
    describe: (subject: Subject) => Omit<Span, 'from'>,
  ): void {
    const { open } = this;
    if (open) Object.assign(open.span, describe(open.subject));
    if (open?.id === id) return;
    if (open) open.span.to = Math.max(at, open.span.from);
    this.open = subject && { id, subject, span: { from: at, ...describe(subject) } };
    if (this.open) this.spans[position] = this.open.span;
  }
}

function describeRun({ runId, objective, outcome, summary, stopReason }: RunOutline): Omit<Span, 'from'> {
  return { label: objective ?? runId, state: outcome ?? 'open', detail: summary ?? stopReason };
}

/** Watches the fold itself at work, so that the drawing cannot disagree with status. */
export class TimelineTrace {
  private readonly runs = new Lane<RunOutline>();
  private readonly items = new Lane<{ key: string }>();
  private readonly pauses = new Lane<{ reason: string; question?: string }>();
  private readonly acts: Act[] = [];

  see(event: LogEvent, { core, work, runs, acts }: AgentState): void {
    const run = core.open && runs.recent[0];
    this.runs.follow(event, run?.runId, run, (known) =>
      describeRun(runs.recent.find(({ runId }) => runId === known.runId) ?? known),
    );
    this.items.follow(event, work.current?.key, work.current, ({ key }) => {
      const item = work.current?.key === key ? work.current : work.recent.find((each) => each.key === key);
      return { label: [key, item?.title].join(' ').trim(), state: item?.status ?? 'unfinished', detail: item?.detail };
    });
    const pause = core.open?.pause;
    this.pauses.follow(
      event,
      pause && `${pause.at} ${pause.reason} ${pause.question}`,
      pause,
      ({ reason, question }) => ({
        label: question ?? '',
        state: reason,
      }),
    );
    if (acts.recent[0]?.position === event.position) this.acts.push(acts.recent[0]);
  }

  draw({ cut, violations }: RecentPast, { acts: { acknowledged } }: AgentState): Timeline {
    const acts = this.acts.map((act): [number, TimelineAct] => {
      const violation = violations.get(act.position) ?? act.violation;
      const pending = act.position > acknowledged.position && (violation || countsAsIrreversible(act));
      return [act.position, { ...act, violation, pending }];
    });
    return {
      runs: this.runs.spans,
      items: this.items.spans,
      pauses: this.pauses.spans,
      acts: Object.fromEntries(acts),
      cut,
    };
  }
}
