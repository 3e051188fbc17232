import { statSync } from 'node:fs';
import {
  applyEdit,
  CLIENTS,
  type ConnectRole,
  clientNamed,
  dataDir,
  type Edit,
  findCheckout,
  installedClients,
  leavesNothing,
  planConnection,
  type Remote,
  readLocalFile,
  tryRemote,
} from '@muster/pilot';
import type { Command } from 'commander';

interface ScopeOptions {
  repo?: string | true;
  dryRun?: boolean;
}

interface ConnectOptions extends ScopeOptions {
  as?: ConnectRole;
  url?: string;
  token?: string;
  leadToken?: string;
  private?: boolean;
  allowOrders?: boolean;
  wake?: boolean;
}

const ROLE_NAMES = { pilot: 'a Pilot', lead: 'a Lead', both: 'a Pilot and a Lead' };

const thisMachine = (): { dataDir: string; script: string; env: NodeJS.ProcessEnv } => ({
  dataDir: dataDir(),
  script: process.argv[1] ?? '',
  env: process.env,
});

export async function connect(name: string | undefined, options: ConnectOptions, command: Command): Promise<void> {
  const checkout = folderOf(options, command);
  const { role, remote } = serverOf(options, command);
  const client = clientNamed(name);
  const clients = client ? [client] : installedClients();
  if (clients.length === 0) {
    throw new Error(
      `None of ${CLIENTS.map(({ title }) => title).join(', ')} was found. Name one to connect it anyway: muster connect ${CLIENTS[0]?.name}`,
    );
  }
  const warning = remote ? await tryRemote(remote) : undefined;
  const wanted = { role, remote, private: options.private, allowOrders: options.allowOrders, wake: options.wake };
  const { folder, edits } = await planConnection({ ...thisMachine(), clients, folder: checkout, wanted });
  carryOut(edits, options);

  for (const { title, settings } of clients) {
    const verb = options.dryRun ? 'would be' : 'is';
    console.log(`${title} ${verb} connected as ${ROLE_NAMES[role]} in ${folder ?? 'all your folders'}.`);
    for (const step of settings.nextSteps({ folder, ...wanted }, process.env, options.dryRun === true))
      console.log(`  ${step}`);
  }
  if (warning) console.error(warning);
  if (!remote && !readLocalFile(dataDir())) console.error('No server has run here yet: start one with `muster serve`.');
  if (!options.dryRun) console.log('Start a new conversation, then run `muster status`.');
}

export async function disconnect(name: string | undefined, options: ScopeOptions, command: Command): Promise<void> {
  const client = clientNamed(name);
  const clients = client ? [client] : CLIENTS;
  const { edits } = await planConnection({ ...thisMachine(), clients, folder: folderOf(options, command) });
  carryOut(edits, options);
}

function carryOut(edits: Edit[], { dryRun }: ScopeOptions): void {
  if (edits.length === 0) console.log('Nothing to change.');
  for (const edit of edits) {
    if (!dryRun) applyEdit(edit);
    const [done, planned] = leavesNothing(edit) ? ['Removed', 'Would remove'] : ['Wrote', 'Would write'];
    console.log(`${dryRun ? planned : done} ${edit.file} (${edit.subject})`);
  }
}

function folderOf({ repo }: ScopeOptions, command: Command): string | undefined {
  if (repo === undefined) return undefined;
  const dir = repo === true ? '.' : repo;
  // A repository that has been deleted can still be disconnected.
  if (command.name() === 'connect' && !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    command.error(`error: --repo ${dir} is not a folder. To name a client, put it before --repo.`);
  }
  return findCheckout(dir);
}

function serverOf(options: ConnectOptions, command: Command): { role: ConnectRole; remote?: Remote } {
  const url = (options.url ?? process.env.MUSTER_URL)?.trim().replace(/\/+$/, '');
  const token = (options.token ?? process.env.MUSTER_TOKEN)?.trim();
  if (!url || (!token && url === readLocalFile(dataDir())?.url)) {
    if (options.token || options.leadToken) command.error('error: a token needs --url, the server that issued it.');
    return { role: options.as ?? 'both' };
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    command.error('error: --url must be a whole address, such as https://muster.example.com.');
  }
  const role = options.as ?? (options.leadToken ? 'both' : 'pilot');
  const runnerToken = role === 'lead' ? undefined : token;
  const leadToken = role === 'pilot' ? undefined : (options.leadToken?.trim() ?? (role === 'lead' ? token : undefined));
  if (role !== 'lead' && !runnerToken) command.error('error: --url needs --token, a runner token of that server.');
  if (role !== 'pilot' && !leadToken)
    command.error("error: to lead from that server, give the Lead's token as --lead-token.");
  return { role, remote: { url, runnerToken, leadToken } };
}
