import type { WholeEvent } from '@muster/db';
import { CATALOGUE, countChars, entryOf, isRecord, Refusal, splitCut } from '@muster/domain';

const REDACTED = '[redacted]';
/** A shorter text would match what is no secret, and an erasure cannot be undone. */
const LEAST_ERASED_CHARS = 6;

/** For JSON that the catalogue does not describe: a webhook's notice, or an event that cannot be read. */
const KEPT_FIELDS = new Set([
  'instanceId',
  'runId',
  ...CATALOGUE.flatMap(({ neverErase }) => neverErase.map(lastStep)),
]);

function lastStep(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Replaces leaked texts, as typed and as they stand inside JSON or a URL. */
export class Eraser {
  private readonly forms: string[];
  /** The start of each form, as stored JSON holds it. */
  private readonly traces: string[];

  constructor(texts: string[]) {
    if (texts.length === 0 || texts.some((text) => text.length < LEAST_ERASED_CHARS || REDACTED.includes(text)))
      throw new Refusal(
        'invalid_field',
        `A text to erase needs ${LEAST_ERASED_CHARS} characters or more, and cannot be part of "${REDACTED}".`,
      );
    const forms = texts.flatMap((text) => [text, escaped(text), encodeURIComponent(text)]);
    this.forms = [...new Set(forms)].sort((one, other) => other.length - one.length);
    // One unit short, where the cut would split a surrogate pair.
    const starts = this.forms.map((form) => form.slice(0, LEAST_ERASED_CHARS).replace(/[\ud800-\udbff]$/, ''));
    this.traces = [...new Set([...starts, ...starts.map(escaped)])];
  }

  /** A text that was shortened in the middle of a secret loses that start of it too. */
  erase(text: string): string {
    const { kept, omitted } = splitCut(text);
    let erased = this.forms.reduce((rest, form) => rest.replaceAll(form, REDACTED), kept);
    for (const form of omitted > 0 ? this.forms : []) {
      for (let length = form.length - 1; length >= LEAST_ERASED_CHARS; length--)
        if (erased.endsWith(form.slice(0, length))) erased = erased.slice(0, -length) + REDACTED;
    }
    return erased + text.slice(kept.length);
  }

  /** The same text where there is nothing to erase. */
  eraseJson(json: string, isKept = (path: string): boolean => KEPT_FIELDS.has(lastStep(path))): string {
    if (!this.mayHold(json)) return json;
    let changed = false;
    const eraseAt = (value: unknown, path: string): unknown => {
      if (Array.isArray(value)) return value.map((item) => eraseAt(item, path));
      if (isRecord(value))
        return Object.fromEntries(
          Object.entries(value).map(([key, field]) => [key, eraseAt(field, path ? `${path}.${key}` : key)]),
        );
      const after = typeof value === 'string' && !isKept(path) ? this.erase(value) : value;
      changed ||= after !== value;
      return after;
    };
    const erased = eraseAt(JSON.parse(json), '');
    return changed ? JSON.stringify(erased) : json;
  }

  /** Undefined where there is nothing to erase. */
  eraseEvent(event: WholeEvent): WholeEvent | undefined {
    const kept = entryOf(event.type)?.neverErase;
    const data = this.eraseJson(event.data, kept && ((path) => path === 'runId' || kept.includes(path)));
    const body = event.body !== null && this.mayHold(event.body) ? this.erase(event.body) : event.body;
    if (body === null || body === event.body) return data === event.data ? undefined : { ...event, data };
    return { ...event, body, data: JSON.stringify({ ...JSON.parse(data), chars: countChars(body) }) };
  }

  /** Whether a text would be left in one of the event's identifiers. */
  survivesIn(event: WholeEvent): boolean {
    const envelope = JSON.stringify([event.instanceId, event.id]);
    return [envelope, event.data].some((json) => this.eraseJson(json, () => false) !== json);
  }

  private mayHold(text: string): boolean {
    return this.traces.some((trace) => text.includes(trace));
  }
}
