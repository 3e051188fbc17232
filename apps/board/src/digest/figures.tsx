import './digest.css';
import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { Day, DigestPageReply } from '#replies';
import type { Tone } from '../show/activity.tsx';
import { dollars } from '../show/amounts.ts';
import { costCaveat, costInFigures } from '../show/cost.tsx';

const date = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

interface ChartProps {
  title: string;
  tone: Tone;
  days: Day[];
  amountOf(day: Day): number;
  inWords(day: Day): string;
  tick(amount: number): string;
}

function Chart({ title, tone, days, amountOf, inWords, tick }: ChartProps): ReactNode {
  const most = Math.max(...days.map(amountOf));
  const top = Math.ceil(
    scaleLinear([0, most || 1], [])
      .nice(5)
      .domain()[1] ?? 1,
  );
  return (
    <figure className="chart" data-tone={tone}>
      <figcaption>{title}</figcaption>
      {most > 0 && <span className="scale muted">{tick(top)}</span>}
      <ol>
        {days.map((day) => {
          const words = `${date.format(day.start)}: ${inWords(day)}`;
          return (
            <li key={day.start} title={words}>
              <i
                role="img"
                aria-label={words}
                data-none={amountOf(day) === 0}
                style={{ height: `${(100 * amountOf(day)) / top}%` }}
              />
            </li>
          );
        })}
      </ol>
      <p className="muted" aria-hidden>
        <span>{date.format(days[0]?.start)}</span>
        <span>Today</span>
      </p>
    </figure>
  );
}

export function Charts({ days }: { days: Day[] }): ReactNode {
  return (
    <div className="charts">
      <Chart
        title="Cost by day"
        tone="blue"
        days={days}
        amountOf={({ costUsd = 0 }) => costUsd}
        inWords={(day) => costInFigures(day) ?? 'no cost known'}
        tick={dollars}
      />
      <Chart
        title="Items landed by day"
        tone="violet"
        days={days}
        amountOf={({ landed }) => landed}
        inWords={({ landed }) => `${landed} landed`}
        tick={String}
      />
    </div>
  );
}

export function Figures({ digest }: { digest: DigestPageReply }): ReactNode {
  const counts: [name: string, count: number, Tone][] = [
    ['Landed', digest.landed.total, 'violet'],
    ['Left unlanded', digest.unlanded.total, 'amber'],
    ['Failed', digest.failed.total, 'red'],
    ['Irreversible acts', digest.acts.total, 'red'],
  ];
  return (
    <dl className="figures">
      {counts.map(([name, count, tone]) => (
        <div key={name} data-tone={count > 0 ? tone : undefined}>
          <dt>{name}</dt>
          <dd>{count.toLocaleString()}</dd>
        </div>
      ))}
      <div title={costCaveat(digest) || undefined}>
        <dt>Spent</dt>
        <dd>{costInFigures(digest) ?? <span className="small muted">None known</span>}</dd>
      </div>
    </dl>
  );
}
