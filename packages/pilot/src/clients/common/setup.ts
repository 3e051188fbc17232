import { existsSync } from 'node:fs';
import { LEAD_ORDERING_TOOLS, LEAD_READING_TOOLS, PILOT_TOOLS } from '../../evidence/calls/tool-call.ts';
import { quoteForShell } from '../../evidence/shell/arguments.ts';
import { type Connection, leads, reportsAsPilot } from '../../state/connections.ts';
import { asRecord, asRecords } from '../../system/loose-json.ts';
import type { Diagnosis, Setup } from './client.ts';
import type { Table } from './edits.ts';
import { changeList, changeTable, parseJsonSettings, type SettingsParser, ShapeError } from './json-settings.ts';

export const LEAD_SERVER = 'muster';
export const PILOT_SERVER = 'muster_pilot';
/** A client may allow no more at a session's end, and a hook stops itself sooner. */
const HOOK_TIMEOUT_SECONDS = 3;
/** Where a client allows it, a hook that is slow to start on a busy machine still gets to answer. */
const PATIENT_TIMEOUT_SECONDS = 10;
/** A little over the longest wait that a Lead may ask for. */
export const LEAD_TIMEOUT_SECONDS = 630;

type HookEntry = { type: 'command'; command: string; timeout: number };

export function isMusterHook(entry: unknown): boolean {
  return /\bmuster(?:\.cjs)?['"]? hook [a-z]/.test(String(asRecord(entry).command));
}

export function hookWords({ connection, program, dataDir, folder }: Setup): string[] {
  return [...program, 'hook', connection?.client ?? '', '--data-dir', dataDir, ...(folder ? ['--scope', 'repo'] : [])];
}

/** The entry that runs Muster's hook. */
export function hookEntry(setup: Setup): HookEntry {
  return { type: 'command', command: hookWords(setup).map(quoteForShell).join(' '), timeout: HOOK_TIMEOUT_SECONDS };
}

/** For the clients that deny a tool whose hook fails, as it does once Node or Muster has moved. */
export function harmlessHookEntry(setup: Setup): HookEntry {
  const entry = hookEntry(setup);
  return { ...entry, command: `${entry.command} || true`, timeout: PATIENT_TIMEOUT_SECONDS };
}

/** Replaces an earlier entry where it stands, because a client may trust each hook by its position. */
export function mergeHooks(
  settings: Table,
  events: string[],
  setup: Setup,
  entriesFor: (event: string) => Table[] = () => [hookEntry(setup)],
): void {
  const { connection } = setup;
  changeTable(settings, 'hooks', (hooks) => {
    const listed = Object.keys(hooks).filter((event) => Array.isArray(hooks[event]));
    for (const event of new Set([...listed, ...events])) {
      const unplaced = reportsAsPilot(connection) && events.includes(event) ? entriesFor(event) : [];
      changeList(hooks, event, (groups) => {
        const kept = groups.flatMap((group) => {
          const { hooks: entries, matcher } = asRecord(group);
          if (!Array.isArray(entries) || !entries.some(isMusterHook)) return [group];
          const left = entries.flatMap((entry) =>
            isMusterHook(entry) ? unplaced.splice(0, matcher ? 0 : 1) : [entry],
          );
          return left.length > 0 ? [{ ...asRecord(group), hooks: left }] : [];
        });
        return unplaced.length > 0 ? [...kept, { hooks: unplaced }] : kept;
      });
    }
  });
}

/** The client's own keys for each server, and the options of the Lead's `muster mcp`. */
interface ServerExtras {
  pilot: Table;
  lead: Table;
  leadArgs?: string[];
}

/** Keys that the user added to either server stay. A server of the same name that Muster did not write is never touched. */
export function mergeServers(servers: Table, setup: Setup, extras: ServerExtras): void {
  const { connection, dataDir } = setup;
  const [command, script] = setup.program;
  const pilot = { ...extras.pilot, command, args: [script, 'mcp', '--pilot'] };
  const env = { ...asRecord(asRecord(servers[LEAD_SERVER]).env), MUSTER_DATA_DIR: connection?.remoteDir ?? dataDir };
  // Blank, so that a shell's own values cannot send the Lead to another server than the one named.
  const pinned = { MUSTER_URL: '', MUSTER_TOKEN: '' };
  const lead = {
    ...extras.lead,
    command,
    args: [script, 'mcp', ...(extras.leadArgs ?? [])],
    env: { ...env, ...(connection?.remoteDir && pinned) },
  };
  const wanted = { [PILOT_SERVER]: reportsAsPilot(connection) && pilot, [LEAD_SERVER]: leads(connection) && lead };
  for (const [name, entry] of Object.entries(wanted)) {
    const present = asRecord(servers[name]);
    const isOurs = !servers[name] || /\bmuster(?:\.cjs)?,mcp\b/.test(String([present.command, present.args]));
    if (entry && !isOurs) throw new ShapeError(`already has another MCP server named "${name}"`);
    if (!entry && isOurs) delete servers[name];
    if (entry)
      servers[name] = Object.fromEntries(
        Object.entries({ ...present, ...entry }).filter(([, value]) => value !== undefined),
      );
  }
}

/**
 * The keys of the Lead's server that go with an option, and are unset once that option is dropped. `both` hides the
 * Lead's `report_work`, since a Pilot that also leads must not record its own work on the Lead.
 */
export function leadOptions({ connection, previous }: Setup, keys: { both: Table; allowOrders?: Table }): Table {
  const keysOf = (chosen?: Connection): Table => ({
    ...(chosen?.role === 'both' && keys.both),
    ...(chosen?.allowOrders && keys.allowOrders),
  });
  return { ...Object.fromEntries(Object.keys(keysOf(previous)).map((key) => [key, undefined])), ...keysOf(connection) };
}

/** The Lead's tools that the client may call without asking the user. */
export const unaskedLeadTools = (connection?: Connection): string[] =>
  leads(connection) ? [...LEAD_READING_TOOLS, ...(connection?.allowOrders ? LEAD_ORDERING_TOOLS : [])] : [];

/** For the clients that name a tool `mcp__server__tool`. */
export const prefixedAllowRules = (connection?: Connection): string[] => [
  ...(reportsAsPilot(connection) ? PILOT_TOOLS.map((tool) => `mcp__${PILOT_SERVER}__${tool}`) : []),
  ...unaskedLeadTools(connection).map((tool) => `mcp__${LEAD_SERVER}__${tool}`),
];

/** Brings a list of permission rules up to date. Only those that an earlier connection may have written are removed. */
export function mergeRules(
  parent: Table,
  key: string,
  { connection, previous }: Setup,
  rulesOf: (connection?: Connection) => unknown[],
): void {
  const wanted = rulesOf(connection);
  const earlier = rulesOf({ client: '', ...previous, role: 'both' });
  changeList(parent, key, (rules) => [
    ...rules.filter((rule) => wanted.includes(rule) || !earlier.includes(rule)),
    ...wanted.filter((rule) => !rules.includes(rule)),
  ]);
}

/** Muster's entries among a client's hooks. `position` is the group's index and the entry's. */
export function installedHooks(settings: Table): { event: string; position: string; entry: Table }[] {
  return Object.entries(asRecord(settings.hooks)).flatMap(([event, groups]) =>
    asRecords(groups).flatMap((group, groupIndex) =>
      asRecords(group.hooks).flatMap((entry, index) =>
        isMusterHook(entry) ? { event, position: `${groupIndex}:${index}`, entry } : [],
      ),
    ),
  );
}

export const checkHooksFile = (file: string, events: string[], parse: SettingsParser = parseJsonSettings): Diagnosis =>
  checkHookCommands(file, events, installedHooks(parse(file)));

export function checkHookCommands(
  file: string,
  events: string[],
  installed: { event: string; entry: Table }[],
): Diagnosis {
  const missing = events.filter((event) => !installed.some((hook) => hook.event === event));
  if (missing.length > 0) return { ok: false, detail: `${file} has no Muster hook for ${missing.join(', ')}.` };
  const words = String(installed[0]?.entry.command).match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  const paths = words.slice(0, 2).map((word) => word.replace(/\\(')|'/g, '$1'));
  const gone = paths.find((path) => path.startsWith('/') && !existsSync(path));
  if (gone) return { ok: false, detail: `The hooks in ${file} run ${gone}, which is no longer there.` };
  return { ok: true, detail: `${events.length} hooks in ${file}.` };
}
