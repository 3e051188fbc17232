import type { PresenceRow, WholeEvent } from '@muster/db';
import { isRecord, parseInput } from '@muster/domain';
import { eventLine, FORMAT, FORMAT_VERSION, type Header, headerLine, presenceLine } from './format.ts';
import { badLine, jsonLines } from './json-lines.ts';
import { LogRules } from './log-rules.ts';

const BATCH_EVENTS = 1000;
const BATCH_CHARS = 2 * 1024 * 1024;

export interface EventBatch {
  events: WholeEvent[];
  /** The line of each event. */
  lines: number[];
}

function parseHeader(value: Record<string, unknown>): Header {
  if (value.format !== FORMAT) throw new Error('this is not the header of a file made by `muster export`');
  if (Number(value.version) > FORMAT_VERSION)
    throw new Error(`the export has format version ${Number(value.version)}, from a newer Muster; upgrade this one`);
  return parseInput(headerLine, value, []);
}

/** Reads an export's three parts, which must be asked for in order, and refuses the first line that is wrong. */
export class ExportReader {
  private readonly lines: ReturnType<typeof jsonLines>;
  private readonly rules: LogRules;
  private number = 0;

  constructor(chunks: AsyncIterable<Buffer>, keepUnreadable: boolean) {
    this.lines = jsonLines(chunks);
    this.rules = new LogRules(keepUnreadable);
  }

  header(): Promise<Header> {
    return this.next(parseHeader, () => 'the file is empty');
  }

  /** Empty after the last event. */
  async events({ events: total }: Header): Promise<EventBatch> {
    const batch: EventBatch = { events: [], lines: [] };
    const cut = (): string => `the file ends after ${this.rules.position} of ${total} events; it was cut short`;
    let chars = 0;
    while (this.rules.position < total && batch.events.length < BATCH_EVENTS && chars < BATCH_CHARS) {
      const event = await this.next(this.parseEvent, cut);
      batch.events.push(event);
      batch.lines.push(this.number);
      chars += event.data.length + (event.body?.length ?? 0);
    }
    return batch;
  }

  /** Reads to the end of the file. */
  async presence({ presence: total }: Header): Promise<PresenceRow[]> {
    const rows = new Map<string, PresenceRow>();
    const take = (value: object): void => {
      const { presence } = parseInput(presenceLine, value, []);
      this.rules.requireAgent(presence.instanceId);
      if (rows.size === rows.set(presence.instanceId, presence).size) throw new Error("it repeats an agent's presence");
    };
    while (rows.size < total)
      await this.next(take, () => `the file ends after ${rows.size} of ${total} presence lines; it was cut short`);
    const extra = await this.lines.next();
    if (!extra.done) throw badLine(extra.value.number, 'the file goes on past what its header counts');
    return [...rows.values()];
  }

  private readonly parseEvent = (value: object): WholeEvent => {
    const { position, instanceId, id, hash, type, version, at, recordedAt, data, body } = parseInput(
      eventLine,
      value,
      [],
    );
    const event = {
      position,
      instanceId,
      id: id ?? null,
      hash: hash ?? null,
      type,
      version,
      at,
      recordedAt,
      data: JSON.stringify(data),
      body: body ?? null,
    };
    this.rules.admit(event);
    return event;
  };

  private async next<Parsed>(
    parse: (value: Record<string, unknown>) => Parsed,
    ifEnded: () => string,
  ): Promise<Parsed> {
    const line = await this.lines.next();
    if (line.done) throw badLine(this.number + 1, ifEnded());
    const { number, value } = line.value;
    this.number = number;
    if (!isRecord(value)) throw badLine(number, 'it is not a JSON object, as each line of an export is');
    try {
      return parse(value);
    } catch (error) {
      throw badLine(number, (error as Error).message);
    }
  }
}
