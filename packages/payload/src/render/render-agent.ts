import { hash } from 'node:crypto';
import {
  type AgentState,
  conversationOf,
  holdingsOf,
  leftBehindBy,
  openStretchOf,
  ownWarningsOf,
  SECTIONS,
  type Section,
  type Sections,
  takesGoalsOf,
  unacknowledged,
  vitalsOf,
} from '@muster/domain';
import { bytesOf, sum } from '../budget/bytes.ts';
import { fragment } from '../replies/json.ts';
import { LADDER, SHAPES, type Shape } from '../replies/rungs.ts';
import type { ConnectivityView, StatusEntry } from '../replies/status.ts';
import { type Card, type CardNotes, notesOf } from './card.ts';
import type { Pulse } from './pulse.ts';
import { renderActs } from './render-acts.ts';
import { renderGist } from './render-gist.ts';
import { countAuthors, renderRepo } from './render-repo.ts';
import { renderRuns } from './render-runs.ts';
import { renderConfig, renderConnection } from './render-setup.ts';
import { renderWork } from './render-work.ts';

const RUNG_SHAPES = LADDER.map((rung) => SHAPES[rung]);

/** Gives a section's text for each shape. */
type Renderer = (state: AgentState, shapes: Shape[]) => string[];

/** `fieldsAt` is not given the core, since a change there renders no section again. See `differs`. */
const rungByRung =
  <Owner = never>(fieldsAt: (state: Sections, shape: Shape) => NoInfer<Partial<Owner>>): Renderer =>
  (state, shapes) =>
    shapes.map((shape) => fragment<Owner>(fieldsAt(state, shape)));

const RENDERERS: Record<Section, Renderer> = {
  work: rungByRung<StatusEntry>(renderWork),
  runs: rungByRung<StatusEntry>(renderRuns),
  repo: renderRepo,
  acts: rungByRung<StatusEntry>(renderActs),
  config: rungByRung<StatusEntry>(renderConfig),
  connectivity: rungByRung<ConnectivityView>(renderConnection),
};

/** The parts of a pulse and a card that follow from the sections alone. */
type OfSections = Pick<Card, 'summary'> &
  Pick<CardNotes, 'gist' | 'sizes' | 'authors'> &
  Pick<Pulse, 'leftover' | 'unpushed' | 'summaryBytes' | 'holdingsDigest'>;

/** A state, and what the next rendering can take over from its own. */
export interface Rendered {
  state: AgentState;
  ofSections: OfSections;
}

export interface Rendering extends Rendered {
  pulse: Pulse;
  card: Card;
  /** The rich rungs, in the order of `RICH_RUNGS`, of each section that changed. */
  sections: Map<Section, string[]>;
  /** As JSON, if they changed. */
  holdings?: string;
}

/** For an agent whose rows were read back. */
export function renderedAs(state: AgentState, pulse: Pulse, { summary, notes }: Card): Rendered {
  const { gist, sizes, authors } = notes;
  const { leftover, unpushed, summaryBytes, holdingsDigest } = pulse;
  return { state, ofSections: { summary, gist, sizes, authors, leftover, unpushed, summaryBytes, holdingsDigest } };
}

/** Whether a section's text may have changed. It must ask about all that the section's renderer reads. */
function differs(section: Section, was: AgentState, is: AgentState): boolean {
  if (was[section] !== is[section]) return true;
  // A run's mentions leave out the item in hand.
  if (section === 'runs') return was.work !== is.work && is.runs.recent[0]?.mentions !== undefined;
  if (section !== 'repo') return false;
  // Whether a run is open decides the class of every file, so the tree's text follows the runs and the conversation.
  const passedOn =
    was.connectivity !== is.connectivity ||
    was.core.disconnectedAt !== is.core.disconnectedAt ||
    conversationOf(was) !== conversationOf(is);
  const paused = is.core.open === undefined && was.runs !== is.runs;
  return passedOn || (is.repo !== null && (paused || openStretchOf(was) !== openStretchOf(is)));
}

const digestOf = (holdings: string): string =>
  holdings === '{}' ? '' : hash('sha1', holdings, 'base64url').slice(0, 10);

/** Gives `before`'s own parts where no section has changed, as with most events. */
function renderSections(state: AgentState, before?: Rendered): Pick<Rendering, 'ofSections' | 'sections' | 'holdings'> {
  const sections = new Map<Section, string[]>();
  const changed = SECTIONS.filter((section) => !before || differs(section, before.state, state));
  const was = before?.ofSections;
  if (was && changed.length === 0) return { ofSections: was, sections, holdings: undefined };

  const [summary, sizes] = [was?.summary.slice() ?? [], was?.sizes.slice() ?? []];
  for (const section of changed) {
    const index = SECTIONS.indexOf(section);
    const rungs = RENDERERS[section](state, RUNG_SHAPES);
    summary[index] = rungs.shift() ?? '';
    sizes[index] = rungs.map(bytesOf);
    sections.set(section, rungs);
  }
  const named = sections.get('repo')?.map(countAuthors) ?? was?.authors;
  const authors = named?.some((ofRung) => ofRung.length > 0) ? named : undefined;
  const { leftover, unpushed } = leftBehindBy(state);
  const summaryBytes = sum(summary.map(bytesOf));
  const holdings = JSON.stringify(holdingsOf(state));
  const holdingsDigest = digestOf(holdings);
  return {
    ofSections: { summary, gist: renderGist(state), sizes, authors, leftover, unpushed, summaryBytes, holdingsDigest },
    sections,
    holdings: holdingsDigest === was?.holdingsDigest ? undefined : holdings,
  };
}

/** Serialises an agent at every rung. Given what was rendered before, it redoes only what changed. */
export function renderAgent(state: AgentState, before?: Rendered): Rendering {
  const { ofSections, sections, holdings } = renderSections(state, before);
  const { summary, leftover, unpushed, summaryBytes, holdingsDigest } = ofSections;
  const warnings = ownWarningsOf(state);
  const pulse: Pulse = Object.assign(vitalsOf(state), unacknowledged(state.acts), {
    changedAt: state.core.changedAt,
    leftover,
    unpushed,
    ownWarnings: warnings.length,
    summaryBytes,
    holdingsDigest,
    takesGoalsOf: takesGoalsOf(state),
  });
  return {
    state,
    ofSections,
    pulse,
    card: { summary, notes: notesOf(state, ofSections, warnings) },
    sections,
    holdings,
  };
}
