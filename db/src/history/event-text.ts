import { CATALOGUE, type CatalogueEntry, type TextPart, TYPES_WITH_BODY } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';

const pathOf = (path: string): RawBuilder<unknown> => sql.lit(`{${path.replaceAll('.', ',')}}`);
const fieldAt = (path: string): RawBuilder<unknown> => sql`d #>> ${pathOf(path)}`;

function partOf(part: TextPart): RawBuilder<unknown> {
  if (typeof part === 'string') return fieldAt(part);
  if ('unlessSameAs' in part) return sql`nullif(${fieldAt(part.path)}, ${fieldAt(part.unlessSameAs)})`;
  return sql`${sql.lit(JSON.stringify(part.words))}::jsonb ->> (d #> ${pathOf(part.path)})::text`;
}

const FILES = sql`coalesce(d->>'error', concat_ws(E'\n',
  concat_ws(' ', d->'repo'->>'name', d->>'branch', case when d->'baseline' = 'true' then '(baseline)' when d->'base' is not null then '(changes only)' when d->'gone' = 'true' then '(gone)' end),
  coalesce((
    select string_agg(concat_ws(' ', file->>'status', file->>'path'), E'\n')
    from jsonb_path_query(d, 'lax $.files[*]') as file), 'no dirty files listed'),
  (select string_agg('clean ' || (path #>> '{}'), E'\n') from jsonb_path_query(d, 'lax $.removed[*]') as path),
  nullif(d->>'filesOmitted', '0') || ' dirty files not listed'))`;

function caseOf({ type, text }: CatalogueEntry): RawBuilder<unknown>[] {
  if (text === 'body' || text.length === 0) return [];
  if (text === 'json') return [sql`when ${type} then (d - 'runId' - 'machine')::text`];
  return [sql`when ${type} then ${text === 'files' ? FILES : sql`concat_ws(' | ', ${sql.join(text.map(partOf))})`}`];
}

/**
 * A lateral join that gives the event `e` as a Lead reads it: `said.text`, which is null for a pruned message, and
 * `said.chars` for a message. Search and paging both use it, so an offset means the same to each.
 */
export const eventText = sql`
  lateral (
    select body as text, chars from (select) one
      left join messages m on m.workspace_id = e.workspace_id and m.instance_id = e.instance_id and m.position = e.position
    where e.type = any (${TYPES_WITH_BODY})
    union all
    select case e.type ${sql.join(CATALOGUE.flatMap(caseOf), sql` `)} else '' end, null
    from (select e.data::jsonb as d where e.type <> all (${TYPES_WITH_BODY}) offset 0) parsed
  ) said`;
