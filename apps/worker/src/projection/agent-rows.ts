import { HOLDINGS_SECTION, type ViewRows } from '@muster/db';
import type { AgentReplay } from '@muster/domain';
import { packCard, packPulse, type Rendered, renderAgent } from '@muster/payload';

export const noRows = (): ViewRows => ({ summaries: [], sections: [], facts: [], removedFacts: [], failures: [] });

/** Adds to `rows` what a replay has changed since `stored`, or all of its rows where nothing is stored. */
export function addAgentRows(rows: ViewRows, instanceId: string, replay: AgentReplay, stored?: Rendered): Rendered {
  const { state, ofSections, pulse, card, sections, holdings } = renderAgent(replay.state, stored);
  rows.summaries.push([instanceId, JSON.stringify(packPulse(pulse)), packCard(card), JSON.stringify(state.core)]);
  for (const [section, rungs] of sections)
    rows.sections.push([instanceId, section, JSON.stringify(state[section]), ...rungs]);
  if (holdings !== undefined) rows.sections.push([instanceId, HOLDINGS_SECTION, holdings]);
  for (const key of replay.changedKeys) {
    const fact = replay.facts.get(key);
    if (fact) rows.facts.push([instanceId, key, JSON.stringify(fact)]);
    else if (replay.mayHaveHad(key)) rows.removedFacts?.push([instanceId, key]);
  }
  return { state, ofSections };
}
