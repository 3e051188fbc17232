import './rules.css';
import type { ReactNode } from 'react';
import type { Rule } from '#replies';
import { AUTHORITIES, dollars } from '../show/amounts.ts';
import { LongText } from '../show/long-text.tsx';
import { duration } from '../show/times.tsx';

type Value = NonNullable<Rule['value']>;

const span = (seconds: Value): string => duration(Number(seconds) * 1000);

/** The name of each rule, its value in words, and what it means that it has none. */
const RULES: Record<Rule['key'], [name: string, inWords: (value: Value) => string, unset: string]> = {
  mergeAuthority: ['Authority', (value) => AUTHORITIES[value as keyof typeof AUTHORITIES], 'Not set here'],
  enforceAuthority: [
    'Forbidden commands',
    (value) => (value ? 'Denied before they run' : 'Only flagged'),
    'Only flagged',
  ],
  instructions: ['Instructions', String, 'None'],
  maxCostUsd: ['Cost of a run', (value) => `At most ${dollars(Number(value))}`, 'No limit'],
  maxTokens: ['Tokens of a run', (value) => `At most ${value.toLocaleString()}`, 'No limit'],
  stallAfterSeconds: ['Stalled after', span, 'Not set'],
  offlineAfterSeconds: ['Offline after', span, 'Not set'],
  retireAfterSeconds: ['Closed when offline for', (value) => (value ? span(value) : 'Never'), 'Not set'],
  resultBytes: ['Replies to it as a Lead', (value) => `At most ${value.toLocaleString()} bytes`, "The server's budget"],
};

const SOURCES: Record<Rule['source']['kind'], (name?: string) => string> = {
  own: () => 'Set by you, for this agent',
  team: (name) => `Set by you, for the team of ${name}`,
  direction: (name) => `Directed by ${name}`,
  default: () => 'Default',
};

export function RuleList({ rules }: { rules: Rule[] }): ReactNode {
  const ordered = Object.keys(RULES).flatMap((each) => rules.filter(({ key }) => key === each));
  return (
    <ul className="entries rules">
      {ordered.map(({ key, value, source }) => {
        const [name, inWords, unset] = RULES[key];
        return (
          <li key={`${key} ${source.kind} ${source.name}`}>
            <span className="muted">
              {name} <code>{key}</code>
            </span>
            <div>
              <LongText text={value === undefined ? unset : inWords(value)} />
            </div>
            <bdi className="small muted prose">{SOURCES[source.kind](source.name)}</bdi>
          </li>
        );
      })}
    </ul>
  );
}
