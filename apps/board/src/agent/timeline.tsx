import './timeline.css';
import type { StatusEntry } from '@muster/payload';
import { scaleTime } from 'd3-scale';
import { type KeyboardEvent, type ReactNode, use, useState } from 'react';
import type { Timeline as Traced } from '#replies';
import { Card } from '../show/card.tsx';
import { Choice } from '../show/choice.tsx';
import { duration, HORIZONS, localTime, Now } from '../show/times.tsx';
import { LANES, type Mark, marksOf } from './marks.ts';

const LEAST_SPAN_MS = 10_000;
const GROWTH = 5;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function tickLabel(tick: Date): string {
  if (tick.getSeconds() > 0) return tick.toLocaleTimeString();
  return tick.getHours() + tick.getMinutes() > 0
    ? tick.toLocaleTimeString(undefined, { timeStyle: 'short' })
    : tick.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

function Caption({ mark: { tone, state, label, from, to, detail } }: { mark: Mark }): ReactNode {
  const now = use(Now);
  return (
    <div className="caption">
      <p className="line">
        <span className="tag" data-tone={tone}>
          {state}
        </span>{' '}
        <bdi title={label}>{label}</bdi>
      </p>
      <p className="line small muted" title={detail}>
        {localTime(from)}
        {to !== from && ` · ${duration((to ?? now) - from)}${to ? '' : ' so far'}`}
        {detail && (
          <>
            {' '}
            · <bdi>{detail}</bdi>
          </>
        )}
      </p>
    </div>
  );
}

interface Props {
  timeline: Traced;
  agent: StatusEntry;
  onDrawMore(events: number): void;
}

export function Timeline({ timeline, agent, onDrawMore }: Props): ReactNode {
  const now = use(Now);
  const [horizon, setHorizon] = useState(Infinity);
  const [chosenId, setChosenId] = useState<string>();
  const all = marksOf(timeline, agent, now);
  const { cut } = timeline;
  const first = cut?.at ?? all[0]?.from;
  if (first === undefined)
    return (
      <Card title="Timeline">
        <p className="muted">No run, item or act yet.</p>
      </Card>
    );

  const start = Math.max(now - horizon, Math.min(first, now - LEAST_SPAN_MS));
  const percent = scaleTime([start, now], [0, 100]).clamp(true);
  const marks = all.filter(({ to = now }) => to >= start);
  const chosen =
    marks.find(({ id }) => id === chosenId) ?? marks.findLast(({ lane }) => lane === 'Runs') ?? marks.at(-1);

  function walk(event: KeyboardEvent, from: Mark): void {
    const step = STEPS[event.key];
    const next = step && marks[marks.indexOf(from) + step];
    if (next) document.getElementById(next.id)?.focus();
  }

  return (
    <Card
      title="Timeline"
      aside={<Choice label="How far back" options={HORIZONS} value={horizon} onChoose={setHorizon} />}
    >
      <div className="timeline">
        <div className="ticks small muted" aria-hidden>
          {percent.ticks(6).map((tick) => (
            <span key={+tick} style={{ left: `${percent(tick)}%` }}>
              {percent(tick) < 90 && tickLabel(tick)}
            </span>
          ))}
        </div>
        {LANES.map((lane) => (
          <div key={lane} className="lane" data-lane={lane}>
            <h3 className="small muted">{lane}</h3>
            <div className="track">
              {marks
                .filter((mark) => mark.lane === lane)
                .map((mark) => (
                  <button
                    key={mark.id}
                    id={mark.id}
                    type="button"
                    className="mark"
                    data-tone={mark.tone}
                    data-open={mark.to === undefined}
                    aria-label={`${mark.label}, ${mark.state}, ${localTime(mark.from)}`}
                    aria-current={mark === chosen}
                    tabIndex={mark === chosen ? 0 : -1}
                    style={{
                      left: `${percent(mark.from)}%`,
                      width: `${percent(mark.to ?? now) - percent(mark.from)}%`,
                    }}
                    onFocus={() => setChosenId(mark.id)}
                    onPointerEnter={() => setChosenId(mark.id)}
                    onKeyDown={(event) => walk(event, mark)}
                  >
                    {lane !== 'Acts' && <bdi>{mark.label}</bdi>}
                  </button>
                ))}
            </div>
          </div>
        ))}
      </div>
      {chosen ? <Caption mark={chosen} /> : <p className="caption muted">Nothing in this time.</p>}
      {cut && (
        <p className="small muted">
          This is drawn from its newest {cut.events.toLocaleString()} events. The history has all of them.{' '}
          {cut.canGrow && (
            <button type="button" className="more" onClick={() => onDrawMore(cut.events * GROWTH)}>
              Draw more
            </button>
          )}
        </p>
      )}
    </Card>
  );
}
