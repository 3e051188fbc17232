import {
  type Act,
  AgentReplay,
  type AgentState,
  countsAsIrreversible,
  type RunOutline,
  type StoredEvent,
  tryDecode,
} from '@muster/domain';
import type { Span, Timeline } from './replies.ts';

const MOST_A_LANE = 200;

/** A row of spans, of which at most one is open. */
class Lane<Subject> {
  readonly spans: Span[] = [];
  private open?: { id: unknown; subject: Subject; span: Span };

  /** Ends the open span, and begins another, whenever `id` changes. */
  follow(
    at: number,
    id: unknown,
    subject: Subject | undefined,
    describe: (subject: Subject) => Omit<Span, 'from'>,
  ): void {
    const { open } = this;
    if (open) Object.assign(open.span, describe(open.subject));
    if (open?.id === id) return;
    if (open) open.span.to = Math.max(at, open.span.from);
    this.open = subject && { id, subject, span: { from: at, ...describe(subject) } };
    if (this.open) this.spans.push(this.open.span);
  }
}

function describeRun({ runId, objective, outcome, summary, stopReason }: RunOutline): Omit<Span, 'from'> {
  return { label: objective ?? runId, state: outcome ?? 'open', detail: summary ?? stopReason };
}

/** Acts that still want the owner's eye stay, however old. */
function actsToShow(acts: Act[], { acts: { acknowledged } }: AgentState): Timeline['acts'] {
  const pending = new Set(
    acts.filter((act) => act.position > acknowledged.position && (countsAsIrreversible(act) || act.violation)),
  );
  const kept = new Set([...[...pending].slice(-MOST_A_LANE), ...acts.slice(-MOST_A_LANE)]);
  return acts.filter((act) => kept.has(act)).map((act) => ({ ...act, pending: pending.has(act) }));
}

/** Watches the fold itself at work, so that the drawing cannot disagree with status. */
export function traceTimeline(events: StoredEvent[]): { timeline: Timeline; objectives: Map<string, string> } {
  const replay = new AgentReplay();
  const runs = new Lane<RunOutline>();
  const items = new Lane<{ key: string }>();
  const pauses = new Lane<{ reason: string; question?: string }>();
  const acts: Act[] = [];
  const objectives = new Map<string, string>();

  for (const event of events) {
    if (replay.apply(tryDecode(event))) continue;
    const { core, work, runs: list, acts: recorded } = replay.state;
    const run = core.open && list.recent[0];
    if (run?.objective) objectives.set(run.runId, run.objective);
    runs.follow(event.at, run?.runId, run, (known) =>
      describeRun(list.recent.find(({ runId }) => runId === known.runId) ?? known),
    );
    items.follow(event.at, work.current?.key, work.current, ({ key }) => {
      const item = work.current?.key === key ? work.current : work.recent.find((each) => each.key === key);
      return { label: [key, item?.title].join(' ').trim(), state: item?.status ?? 'unfinished', detail: item?.detail };
    });
    const pause = core.open?.pause;
    pauses.follow(
      event.at,
      pause && `${pause.at} ${pause.reason} ${pause.question}`,
      pause,
      ({ reason, question }) => ({ label: question ?? '', state: reason }),
    );
    if (recorded.recent[0]?.position === event.position) acts.push(recorded.recent[0]);
  }

  const shown = {
    runs: runs.spans.slice(-MOST_A_LANE),
    items: items.spans.slice(-MOST_A_LANE),
    pauses: pauses.spans.slice(-MOST_A_LANE),
    acts: actsToShow(acts, replay.state),
  };
  const omitted = [runs.spans, items.spans, pauses.spans, acts].flat().length - Object.values(shown).flat().length;
  return { timeline: { ...shown, omitted }, objectives };
}
