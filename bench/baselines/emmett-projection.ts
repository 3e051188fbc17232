import type { Event } from '@event-driven-io/emmett';
import { postgreSQLProjection } from '@event-driven-io/emmett-postgresql';
import { PROJECTED_CHANNEL } from '@muster/db';
import { AgentReplay, EVENT_TYPES, EVENT_VERSION, type LogEvent, SECTIONS } from '@muster/domain';

export const VIEW_TABLE =
  'create table agent_parts (projection text, instance_id text, part text, value text not null, primary key (projection, instance_id, part)) with (fillfactor = 50)';

const UPSERT = `
  insert into agent_parts select $1, $2, * from unnest($3::text[], $4::text[])
  on conflict (projection, instance_id, part) do update set value = excluded.value`;
const UPSERT_AND_NOTIFY = `with written as (${UPSERT}) select pg_notify('${PROJECTED_CHANNEL}', '0:' || $5)`;

/**
 * Muster's own fold as an Emmett projection, at its cheapest: states stay in memory, an event writes only the parts
 * that it changed in one prepared statement, and nothing is decoded or rendered.
 */
export class FoldProjection {
  private readonly agents = new Map<string, AgentReplay>();
  folded = 0;
  failed = 0;
  position = 0;

  constructor(private readonly name: string) {}

  /** With `notify`, each commit is announced as Muster's are, so that one listener can time both. */
  definition(notify: boolean): ReturnType<typeof postgreSQLProjection<Event>> {
    return postgreSQLProjection<Event>({
      name: this.name,
      canHandle: EVENT_TYPES,
      handle: async (events, { connection }) => {
        for (const { type, data, metadata } of events) {
          const position = Number(metadata.globalPosition);
          const instanceId = metadata.streamName;
          const at = Date.now();
          const parts = this.fold({
            type,
            data,
            position,
            instanceId,
            version: EVENT_VERSION,
            at,
            recordedAt: at,
          } as LogEvent);
          const values = [
            this.name,
            instanceId,
            [...parts.keys()],
            [...parts.values()].map((part) => JSON.stringify(part)),
          ];
          await connection.client.query(
            notify
              ? { name: 'upsert and notify', text: UPSERT_AND_NOTIFY, values: [...values, position] }
              : { name: 'upsert', text: UPSERT, values },
          );
          this.folded++;
          this.position = Math.max(this.position, position);
        }
      },
    });
  }

  private fold(event: LogEvent): Map<string, unknown> {
    const replay = this.agents.get(event.instanceId) ?? new AgentReplay();
    this.agents.set(event.instanceId, replay);
    const before = replay.state;
    if (event.type === 'message.recorded' && 'text' in event.data) event.data.chars = String(event.data.text).length;
    if (replay.apply(event)) this.failed++;
    const changed = new Map<string, unknown>([['core', replay.state.core]]);
    for (const section of SECTIONS)
      if (replay.state[section] !== before[section]) changed.set(section, replay.state[section]);
    for (const key of replay.changedKeys) changed.set(key, replay.facts.get(key));
    replay.changedKeys.clear();
    return changed;
  }
}
