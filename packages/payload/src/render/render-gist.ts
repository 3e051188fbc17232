import { type AgentState, counted, treeCountsOf, unacknowledged } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { lastIrreversible } from './render-acts.ts';

const TITLE_BYTES = 24;

/** A bar in an agent's text must not pass for the start of another column. */
export const asColumn = (text: string): string => text.replaceAll('|', '¦');

function itemOf({ work: { current, last } }: AgentState): string {
  if (current) return asColumn([current.key, clip(current.title, TITLE_BYTES)].filter(Boolean).join(' '));
  return last ? `no item (last ${asColumn(last.key)} ${last.status})` : 'no item';
}

function treeOf(state: AgentState): string {
  const counts = treeCountsOf(state);
  if (!counts) return 'tree unknown';
  const parts = (['inProgress', 'leftover', 'unattributed'] as const).flatMap((each) =>
    counts[each] ? `${counts[each]} ${each}` : [],
  );
  const unpushed = state.repo?.snapshot?.unpushed;
  return `${parts.join(', ') || 'clean'}${unpushed ? `, ${unpushed} unpushed` : ''}`;
}

/** The stored part of the `line` rung: item, tree and acts. */
export function renderGist(state: AgentState): string {
  const { irreversibleActs, violations } = unacknowledged(state.acts);
  const others = state.repo?.others?.length;
  const elsewhere = others ? `, work in ${counted(others, 'more checkout')}` : '';
  const last = lastIrreversible(state.acts);
  const acts = last && `${irreversibleActs} irreversible (${last.kind}${last.ok ? '' : ' unconfirmed'})`;
  return [itemOf(state), treeOf(state) + elsewhere, acts, violations && counted(violations, 'violation')]
    .filter(Boolean)
    .join(' | ');
}
