import { promisesHeartbeats, SECTIONS, type Section, type Warning } from '@muster/domain';
import { bytesOf, sum } from '../budget/bytes.ts';
import { type Card, itemKeyOf, plainNotesOf } from '../render/card.ts';
import { asColumn } from '../render/render-gist.ts';
import { AUTHORS } from '../render/render-repo.ts';
import { enclose, fragment, nest } from '../replies/json.ts';
import { type Detail, RICH_RUNGS, type RichRung, type Rung, SHAPES } from '../replies/rungs.ts';
import type { ConnectivityView, EntryFields, FileView, StatusEntry } from '../replies/status.ts';
import { wholeSeconds } from '../replies/values.ts';
import type { Judged } from '../team/team.ts';

export const FIELDS = [...SECTIONS, 'usage'] as const;
export type Field = (typeof FIELDS)[number];

const PERMISSION_NOTE = 'The prompt may have been answered: clients give no signal until the tool ends.';

/** Of the orders that wait and the commands in the background. A richer rung lists as many as it does files. */
const FEWEST_LISTED = 1;

export type SectionText = (instanceId: string, section: Section, rung: RichRung) => string;

export interface EntryContext {
  leadId: string;
  now: number;
  fields: readonly Field[];
  /** Nothing, for an agent that the caller may not see. */
  nameOf(instanceId: string): string | undefined;
}

const column = (text: string | undefined): string => (text ? ` | ${text}` : '');

function quietMinutes({ pulse, presence }: Judged, now: number): number | undefined {
  const since = pulse && (pulse.progressAt || pulse.contactAt || presence.seenAt);
  return since ? Math.max(0, Math.floor((now - since) / 60_000)) : undefined;
}

/** One agent's entry: its stored text, joined to what the clock and the team add. Its size is known before its text. */
export class Entry {
  constructor(
    readonly member: Judged,
    private readonly card: Card | undefined,
    private readonly warnings: Warning[],
    private readonly label: string,
    private readonly context: EntryContext,
  ) {}

  /** The sections whose text this rung takes from their own rows. */
  sectionsAt(detail: Detail): Section[] {
    return detail === 'line' || detail === 'summary' || !this.card
      ? []
      : SECTIONS.filter((section) => this.context.fields.includes(section));
  }

  /** Without `textOf`, a section counts at the size that the worker recorded for it. */
  bytes(detail: Detail, textOf?: SectionText): number {
    if (textOf) return bytesOf(this.write(detail, textOf));
    const [sections, rung] = [this.sectionsAt(detail), RICH_RUNGS.indexOf(detail as RichRung)];
    const stored = sections.map((section) => this.card?.notes.sizes[SECTIONS.indexOf(section)]?.[rung] ?? 0);
    const authors = (sections.includes('repo') && this.card?.notes.authors?.[rung]) || [];
    const renamed = authors.map(
      ([changedBy, files]) => files * (bytesOf(this.author(changedBy)) - bytesOf(fragment<FileView>({ changedBy }))),
    );
    return bytesOf(this.write(detail, () => '')) + sum(stored) + sum(renamed);
  }

  write(detail: Detail, textOf: SectionText): string {
    if (detail === 'line') return JSON.stringify(this.line());
    const own = this.sectionsAt(detail);
    const sections = SECTIONS.map((section, index) => {
      if (!own.includes(section)) return this.card?.summary[index] ?? '';
      const text = textOf(this.member.instanceId, section, detail as RichRung);
      if (section === 'repo') return text.replace(AUTHORS, (_, id: string) => this.author(JSON.parse(id)));
      return section === 'connectivity' && SHAPES[detail].particulars ? this.connectivity(text) : text;
    });
    return `${JSON.stringify(this.head(detail)).slice(0, -1)}${sections.join('')}${fragment<StatusEntry>(this.tail(detail))}}`;
  }

  /** For an agent whose identifiers alone overflow the budget. */
  bare(): string {
    const { instanceId, name, verdict } = this.member;
    return enclose(
      fragment<StatusEntry>({ instanceId, name, activity: verdict.activity, canWork: verdict.canWork, detail: 'name' }),
    );
  }

  line(gist = this.card?.notes.gist): string {
    const { activity, reason } = this.member.verdict;
    const warnings = this.warnings.map(({ code }) => code).join(', ');
    return `${asColumn(this.label)} | ${activity}${reason ? ` (${reason})` : ''}${column(gist)}${column(warnings)}`;
  }

  /** The line with its work item's key alone. */
  untitledLine(): string {
    const [key, gist = ''] = [itemKeyOf(this.card), this.card?.notes.gist];
    return this.line(key && `${asColumn(key)} ${gist.slice(gist.indexOf('|'))}`);
  }

  private head(rung: Rung): StatusEntry {
    const { instanceId, name, supervisorId, verdict, pulse } = this.member;
    const { activity, reason, canWork } = verdict;
    const notes = this.card?.notes;
    const paused = Boolean(pulse?.pauseReason);
    return {
      instanceId,
      name,
      activity,
      reason,
      question: (rung === 'full' && notes?.wholeQuestion) || notes?.question,
      until: notes?.until,
      step: paused || activity === 'stalled' ? notes?.step : undefined,
      note: reason === 'permission' ? PERMISSION_NOTE : undefined,
      canWork,
      quietMinutes: quietMinutes(this.member, this.context.now),
      detail: rung,
      supervisorId: supervisorId === this.context.leadId ? undefined : (supervisorId ?? undefined),
    };
  }

  private tail(rung: Rung): EntryFields {
    const notes = SHAPES[rung].particulars ? this.card?.notes : undefined;
    const { orders, ordersCount = 0, background } = this.card?.notes ?? {};
    const most = Math.max(FEWEST_LISTED, SHAPES[rung].files);
    return {
      orders: orders?.slice(0, most),
      ordersOmitted: Math.max(0, ordersCount - most) || undefined,
      background: background?.slice(0, most),
      backgroundOmitted: Math.max(0, (background?.length ?? 0) - most) || undefined,
      warnings: this.warnings.length > 0 ? this.warnings : undefined,
      iteration: this.context.fields.includes('runs') ? notes?.iteration : undefined,
      usage: this.context.fields.includes('usage') ? notes?.usage : undefined,
      ...(this.card && plainNotesOf(this.card.notes)),
    };
  }

  /** Nothing, for an agent that the caller may not see. */
  private author(instanceId: string): string {
    const { leadId, nameOf } = this.context;
    return fragment<FileView>({ changedBy: instanceId === leadId ? leadId : nameOf(instanceId) });
  }

  private connectivity(stored: string): string {
    const { pulse, presence } = this.member;
    const lastContact = Math.min(this.context.now, Math.max(pulse?.contactAt ?? 0, presence.seenAt));
    const live: ConnectivityView = {
      lastContactAt: lastContact ? wholeSeconds(lastContact) : null,
      heartbeatSeconds: pulse && promisesHeartbeats(pulse, presence) ? presence.everySeconds : undefined,
    };
    return nest<StatusEntry>('connectivity', fragment<ConnectivityView>(live) + stored);
  }
}
