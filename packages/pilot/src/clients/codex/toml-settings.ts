import { parse, stringify, type TomlError } from 'smol-toml';
import { type Edit, readSettings, type Table, unusable, withLineEndsOf } from '../common/edits.ts';
import { changeTable, ShapeError } from '../common/json-settings.ts';
import { LEAD_SERVER, PILOT_SERVER } from '../common/setup.ts';

const OUR_HEADER = new RegExp(
  String.raw`^\s*\[\s*mcp_servers\s*\.\s*["']?(?:${PILOT_SERVER}|${LEAD_SERVER})["']?\s*[.\]]`,
);

export function parseTomlSettings(file: string, text: string = readSettings(file)): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const { message, line } = error as TomlError;
    throw unusable(file, `is not TOML (${message.split('\n')[0]}, on line ${line})`);
  }
}

/** Rewrites only the tables of Muster's two servers, so that the rest keeps its comments and layout. */
export function editTomlServers(file: string, subject: string, change: (servers: Table) => void): Edit[] {
  const before = readSettings(file);
  const wanted = parseTomlSettings(file, before);
  try {
    changeTable(wanted, 'mcp_servers', change);
  } catch (error) {
    throw error instanceof ShapeError ? unusable(file, error.message) : error;
  }
  if (means(before, wanted)) return [];
  const servers = Object.entries(wanted.mcp_servers ?? {});
  const ours = servers.filter(([name]) => name === PILOT_SERVER || name === LEAD_SERVER);
  const tables = ours.length > 0 ? stringify({ mcp_servers: Object.fromEntries(ours) }) : '';
  const parts = [withoutOurTables(before), withLineEndsOf(before, tables)]
    .map((part) => part.trimEnd())
    .filter(Boolean);
  // The file ends as it did, so that taking the tables out again gives the same bytes.
  const ending = before.trim() ? before.slice(before.trimEnd().length) : '\n';
  const text = parts.join(withLineEndsOf(before, '\n\n')) + ending;
  if (!means(text, wanted)) {
    throw unusable(file, 'defines its MCP servers inline, where each needs a [mcp_servers.NAME] table of its own');
  }
  return [{ file, subject, text }];
}

/** A comment stays, since it may speak of the table that follows. */
function withoutOurTables(text: string): string {
  const sections = text.split(/^(?=[ \t]*\[)/m);
  return sections
    .map((section) => (OUR_HEADER.test(section) ? section.replace(/(?<=^|\n)(?![ \t]*#)[^\n]*\n?/g, '') : section))
    .join('');
}

function means(text: string, wanted: Table): boolean {
  const flat = (value: unknown): string[] =>
    typeof value === 'object' && value !== null && !(value instanceof Date)
      ? Object.entries(value).flatMap(([key, inner]) => flat(inner).map((leaf) => `${key}.${leaf}`))
      : [String(value)];
  try {
    return String(flat(parse(text, { integersAsBigInt: 'asNeeded' })).sort()) === String(flat(wanted).sort());
  } catch {
    return false;
  }
}
