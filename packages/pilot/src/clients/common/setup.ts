import { quoteForShell } from '../../evidence/calls/tool-call.ts';
import { VIGIL_SECONDS } from '../../hook/wake.ts';
import type { Connection } from '../../state/connections.ts';
import type { Table } from './edits.ts';
import { asRecord } from './hook-payload.ts';
import { changeList, changeTable, ShapeError } from './json-settings.ts';

export const LEAD_SERVER = 'muster';
export const PILOT_SERVER = 'muster_pilot';
export const COMMON_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'SessionEnd',
];

/** What a client's settings should say of Muster. With no `connection`, nothing. */
export interface Setup {
  folder?: string;
  connection?: Connection;
  previous?: Connection;
  /** Node and the program, as absolute paths: a client's PATH is not the shell's. */
  program: [node: string, script: string];
  dataDir: string;
  env: NodeJS.ProcessEnv;
}

export const reportsAsPilot = (connection?: Connection): boolean => !!connection && connection.role !== 'lead';
export const leads = (connection?: Connection): boolean => !!connection && connection.role !== 'pilot';

/** Codex allows no more at a session's end, and a hook stops itself sooner. */
const HOOK_TIMEOUT_SECONDS = 3;

export function isMusterHook(entry: unknown): boolean {
  return /\bmuster(?:\.cjs)?['"]? hook (?:claude-code|codex)\b/.test(String(asRecord(entry).command));
}

/** Replaces an earlier entry where it stands, because Codex trusts each hook by its position. */
export function mergeHooks(settings: Table, events: string[], { connection, program, dataDir, folder }: Setup): void {
  const words = [
    ...program,
    'hook',
    connection?.client ?? '',
    '--data-dir',
    dataDir,
    ...(folder ? ['--scope', 'repo'] : []),
  ];
  const ours = { type: 'command', command: words.map(quoteForShell).join(' '), timeout: HOOK_TIMEOUT_SECONDS };
  const vigil = { ...ours, command: `${ours.command} --wait`, timeout: VIGIL_SECONDS, asyncRewake: true };
  const wakes = connection?.wake && connection.client === 'claude-code';
  const entriesFor = (event: string): Table[] =>
    wakes && ['SessionStart', 'Stop'].includes(event) ? [ours, vigil] : [ours];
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

/** Keys that the user added to either server stay. A server of the same name that Muster did not write is never touched. */
export function mergeServers(servers: Table, setup: Setup, extras: { pilot: Table; lead: Table }): void {
  const { connection, dataDir } = setup;
  const [command, script] = setup.program;
  const pilot = { ...extras.pilot, command, args: [script, 'mcp', '--pilot'] };
  const env = { ...asRecord(asRecord(servers[LEAD_SERVER]).env), MUSTER_DATA_DIR: connection?.remoteDir ?? dataDir };
  // Blank, so that a shell's own values cannot send the Lead to another server than the one named.
  const pinned = { MUSTER_URL: '', MUSTER_TOKEN: '' };
  const lead = {
    ...extras.lead,
    command,
    args: [script, 'mcp'],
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

/** Muster's entries among a client's hooks. `position` is the group's index and the entry's. */
export function installedHooks(settings: Table): { event: string; position: string; entry: Table }[] {
  const listOf = (value: unknown): Table[] => (Array.isArray(value) ? value.map(asRecord) : []);
  return Object.entries(asRecord(settings.hooks)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).flatMap((entry, index) =>
        isMusterHook(entry) ? { event, position: `${groupIndex}:${index}`, entry } : [],
      ),
    ),
  );
}
