import type { ReactNode } from 'react';
import type { ItemReply } from '#replies';
import type { Tone } from '../show/activity.tsx';
import { AgentLink } from '../show/agent-link.tsx';
import { counted, dollars, spaced, uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { LongText } from '../show/long-text.tsx';
import { Ago, duration } from '../show/times.tsx';

interface Happening {
  at: string | number;
  tone: Tone;
  agent?: string;
  what: string;
  text?: string;
}

const ENDINGS: Record<string, [what: string, Tone]> = {
  completed: ['completed the run', 'blue'],
  failed: ['ended the run as failed', 'red'],
  needs_human: ['ended the run, needing a person', 'amber'],
  abandoned: ['had its run given up', 'gray'],
};

const ACTS: Record<string, string> = {
  commit: 'committed',
  push: 'pushed',
  'push.trunk': 'pushed to the trunk',
  'push.force': 'force-pushed',
  'pr.open': 'opened a pull request',
  'pr.merge': 'merged a pull request',
};

function runHappenings({
  agent,
  objective,
  startedAt,
  endedAt,
  outcome,
  reason,
  costUsd,
}: NonNullable<ItemReply['story']['runs']>[number]): Happening[] {
  if (!startedAt) return [];
  const start: Happening = { at: startedAt, tone: 'green', agent, what: 'started a run', text: objective };
  if (!endedAt || !outcome) return [start];
  const [what, tone] = ENDINGS[outcome] ?? [`ended the run as ${spaced(outcome)}`, 'gray'];
  const took = `${duration(Date.parse(endedAt) - Date.parse(startedAt))}${costUsd === undefined ? '' : `, ${dollars(costUsd)}`}`;
  return [start, { at: endedAt, tone, agent, what: `${what} (${took})`, text: reason }];
}

/** Oldest first. Times are whole seconds, so within one a run starts before what it does, and ends after. */
function happeningsOf({ story, row, landedAt }: ItemReply): Happening[] {
  const { runs = [], acts = [], questions = [] } = story;
  const ofRuns = runs.toReversed().map(runHappenings);
  const all: Happening[] = [
    ...ofRuns.flatMap((each) => each.slice(0, 1)),
    ...acts.toReversed().map(({ agent, kind, summary, ok, at, violation }): Happening => {
      const deed = ok
        ? (ACTS[kind] ?? `did an act of kind ${kind}`)
        : `tried an act of kind ${kind}, ${ok === null ? 'unconfirmed' : 'which failed'}`;
      return {
        at,
        agent,
        tone: violation ? 'red' : 'gray',
        what: violation ? `${deed}, beyond its authority` : deed,
        text: summary,
      };
    }),
    ...questions.map(
      ({ agent, question, at }): Happening => ({ at, agent, tone: 'amber', what: 'asked', text: question }),
    ),
    ...ofRuns.flatMap((each) => each.slice(1)),
    ...(landedAt ? [{ at: landedAt, tone: 'violet' as const, what: 'Muster saw that the work had landed' }] : []),
    ...row.goals.map(({ queuedAt }): Happening => ({ at: queuedAt, tone: 'gray', what: 'A goal was queued' })),
  ];
  return all.sort((one, other) => new Date(one.at).getTime() - new Date(other.at).getTime());
}

export function Story({ page }: { page: ItemReply }): ReactNode {
  const { runsOmitted, actsOmitted, questionsOmitted } = page.story;
  const happenings = happeningsOf(page);
  const omitted = [
    runsOmitted && counted(runsOmitted, 'run'),
    actsOmitted && counted(actsOmitted, 'act'),
    questionsOmitted && counted(questionsOmitted, 'question'),
  ].filter(Boolean);
  function who(name: string | undefined): ReactNode {
    const agent = page.row.agents.find((each) => each.name === name);
    return agent ? <AgentLink agent={agent} /> : <bdi>{name}</bdi>;
  }
  return (
    <Card title="Story">
      {omitted.length > 0 && (
        <p className="small muted">Its agents' histories have what came earlier: {omitted.join(', ')}.</p>
      )}
      {happenings.length === 0 && <p className="muted">It was reported outside any run.</p>}
      <ol className="story">
        {happenings.map(({ at, tone, agent, what, text }, index) => (
          <li key={`${at} ${index}`} data-tone={tone}>
            <i className="dot" />
            <div>
              <p className="prose">
                {who(agent)} {what}
              </p>
              {text && (
                <div className="muted">
                  <LongText text={uncounted(text) ?? ''} />
                </div>
              )}
            </div>
            <span className="small muted">
              <Ago time={at} />
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
