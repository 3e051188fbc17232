import { LEAD_ID } from '@muster/db';
import { matchName, type Named, qualifiedName, quoted, settings } from '@muster/domain';
import { locateServer, request, type Server } from '@muster/pilot';
import { printable, printableJson } from '../terminal/printable.ts';
import { table } from '../terminal/screen.ts';

export interface ConfigOptions {
  team?: boolean;
  json?: boolean;
}

interface Row {
  key: string;
  value?: string | number | boolean;
  source: { kind: 'own' | 'team' | 'direction' | 'default'; name?: string };
}

const KEYS = settings.keyof().options;
const MOST_CANDIDATES = 20;

/** An empty value clears the setting. The server judges any other. */
function readSetting(word: string): [key: string, value: unknown] {
  const [, typed = word, value] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
  if (value === undefined)
    throw new Error(`${quoted(word)} is no setting; write KEY=VALUE, and quote a value with spaces.`);
  const key = KEYS.find((known) => known.toLowerCase() === typed.toLowerCase().replace(/[-_]/g, ''));
  if (!key) throw new Error(`There is no setting ${quoted(typed)}; choose one of ${KEYS.join(', ')}.`);
  if (value.trim() === '') return [key, null];
  if (key === 'instructions') return [key, value];
  const plain = value.trim().toLowerCase();
  if (plain === 'true' || plain === 'false') return [key, plain === 'true'];
  return [key, Number.isFinite(Number(plain)) ? Number(plain) : plain];
}

async function findAgent(server: Server, wanted: string): Promise<string> {
  const agents: (Named & { closed?: true })[] = [];
  for (let cursor: string | undefined = ''; cursor !== undefined; ) {
    const page: { instances: typeof agents; nextCursor?: string } = await request(
      server,
      'GET',
      `/v1/instances${cursor && `?cursor=${cursor}`}`,
    );
    agents.push(...page.instances);
    cursor = page.nextCursor;
  }
  const open = agents.filter(({ closed }) => !closed);
  const found = [matchName(wanted, open, false), matchName(wanted, agents, false)].find(({ length }) => length > 0);
  if (found?.length === 1) return (found[0] as Named).instanceId;
  const near = found ?? matchName(wanted, open, true);
  const candidates = (near.length > 0 ? near : open).slice(0, MOST_CANDIDATES).map(qualifiedName).join(', ');
  throw new Error(`${quoted(wanted)} names ${found?.length ?? 'no'} agents; choose one of ${printable(candidates)}.`);
}

function origin({ source: { kind, name = '' } }: Row): string {
  if (kind === 'team') return `the team of ${printable(name)}`;
  if (kind === 'direction') return `the direction of ${printable(name)}`;
  return kind === 'own' ? 'this agent' : 'default';
}

export async function config(words: string[], options: ConfigOptions): Promise<void> {
  const named = words[0]?.includes('=') ? undefined : words[0];
  const changes = Object.fromEntries(words.slice(named === undefined ? 0 : 1).map(readSetting));
  const ofTeam = options.team || named === undefined;
  const server = locateServer('ops');
  const route = `/v1/instances/${encodeURIComponent(named === undefined ? LEAD_ID : await findAgent(server, named))}`;
  if (Object.keys(changes).length > 0)
    await request(server, 'PATCH', route, { body: { config: ofTeam ? { team: changes } : changes } });
  const rules = await request<{ name: string; settings: Row[]; team: Row[] }>(server, 'GET', `${route}/config`);
  if (options.json) return console.log(printableJson(JSON.stringify(rules)));
  const rows = (ofTeam ? rules.team : rules.settings).map((row) => [
    row.key,
    origin(row),
    printable(String(row.value ?? 'unset')),
  ]);
  console.log(`The rules for ${ofTeam ? 'everyone below ' : ''}${printable(rules.name)}:`);
  console.log(table([['SETTING', 'FROM', 'VALUE'], ...rows]));
}
