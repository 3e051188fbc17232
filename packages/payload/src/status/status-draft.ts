import type { Collisions, Section } from '@muster/domain';
import type { Card } from '../render/card.ts';
import { type Detail, RICH_RUNGS, type RichRung } from '../replies/rungs.ts';
import type { StatusJson } from '../replies/status.ts';
import type { Judged, TeamView } from '../team/team.ts';
import { Entry, FIELDS, type SectionText } from './entry.ts';
import { candidatesOf, type SizeOf, StatusFitter } from './fit-status.ts';
import { Frame } from './frame.ts';
import { limitLists } from './limit-lists.ts';
import { type Selection, type StatusQuery, select } from './selection.ts';
import { warningsOf } from './warnings.ts';

interface SectionRef {
  instanceId: string;
  section: Section;
  rung: RichRung;
}

/** The stored text that a reply still needs, and the way to finish it. */
export interface StatusPlan {
  sections: SectionRef[];
  write(textOf: SectionText): StatusJson;
}

/** Most replies name few rivals, and finding so many costs less than indexing the team. */
const FEW_NAMES = 10;

function namerFor({ everyone, label }: TeamView): (instanceId: string) => string | undefined {
  let byId: Map<string, Judged> | undefined;
  let asked = 0;
  return (instanceId) => {
    if (++asked > FEW_NAMES) byId ??= new Map(everyone.map((member) => [member.instanceId, member]));
    const member = byId ? byId.get(instanceId) : everyone.find((each) => each.instanceId === instanceId);
    return member && label(member);
  };
}

/** Entries for these members, with every warning that the team gives them. */
export function entriesFor(
  view: TeamView,
  collisions: Collisions,
  members: Judged[],
  cards: Map<string, Card>,
  fields: StatusQuery['fields'],
): Entry[] {
  const nameOf = namerFor(view);
  const context = { leadId: view.leadId, now: view.moment.asOf, fields: fields?.length ? fields : FIELDS, nameOf };
  const rivalName = (instanceId: string): string => nameOf(instanceId) ?? instanceId;
  return members.map((member) => {
    const card = cards.get(member.instanceId);
    return new Entry(member, card, warningsOf(member, card, collisions, rivalName), view.label(member), context);
  });
}

function refsOf(entry: Entry, rung: Detail): SectionRef[] {
  return entry
    .sectionsAt(rung)
    .map((section) => ({ instanceId: entry.member.instanceId, section, rung: rung as RichRung }));
}

function measuredOnce(textOf?: SectionText): SizeOf {
  const sizes = new Map<Entry, Partial<Record<Detail, number>>>();
  return (entry, detail) => {
    const known = sizes.get(entry) ?? {};
    sizes.set(entry, known);
    known[detail] ??= entry.bytes(detail, textOf);
    return known[detail];
  };
}

/**
 * The reply of `subordinate_status`, in three steps, so that a reader fetches only what ships:
 * the cards of `candidates`, then the `sections` of the plan, then `write`.
 */
export class StatusDraft {
  private readonly selection: Selection;
  private readonly frame: Frame;
  private readonly mayAllFit: boolean;
  readonly candidates: Judged[];

  constructor(view: TeamView, collisions: Collisions, query: StatusQuery) {
    this.selection = select(view, collisions, query);
    this.frame = new Frame(this.selection);
    const { members, mayAllFit } = candidatesOf(this.selection, this.frame);
    this.candidates = members;
    this.mayAllFit = mayAllFit;
  }

  plan(cards: Map<string, Card>): StatusPlan {
    const { view, collisions, query } = this.selection;
    const entries = entriesFor(view, collisions, this.candidates, cards, query.fields);
    const { limit } = query;
    if (limit === undefined || !this.mayAllFit) return this.fit(entries, measuredOnce());
    // A `limit` changes the stored sizes, so the text must be at hand before the rungs are chosen.
    return {
      sections: entries.flatMap((entry) => RICH_RUNGS.flatMap((rung) => refsOf(entry, rung))),
      write: (textOf) => {
        const limited: SectionText = (...ref) => limitLists(textOf(...ref), limit);
        return this.fit(entries, measuredOnce(limited)).write(limited);
      },
    };
  }

  private fit(entries: Entry[], sizeOf: SizeOf): StatusPlan {
    const fit = new StatusFitter(this.selection, this.frame, entries, sizeOf).fit(this.mayAllFit);
    const shipped = fit.rungs.map((rung, index) => ({ rung, entry: entries[index] as Entry }));
    return {
      sections: shipped.flatMap(({ entry, rung }) => (rung === 'bare' ? [] : refsOf(entry, rung))),
      write: (textOf) =>
        this.frame.write(
          fit,
          shipped.map(({ entry, rung }) => (rung === 'bare' ? entry.bare() : entry.write(rung, textOf))),
        ),
    };
  }
}
