import { locateServer, request } from '@muster/pilot';
import { Argument, type Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { printable, printableJson } from '../terminal/printable.ts';
import { localTime } from '../terminal/times.ts';

interface TokenRow {
  id: string;
  kind: string;
  instanceId?: string;
  machine?: string;
  createdAt: string;
  revokedAt?: string;
}

interface CreateOptions {
  instanceId?: string;
  machine?: string;
  json?: boolean;
}

async function create(kind: string, { json, ...owner }: CreateOptions, command: Command): Promise<void> {
  if (kind !== 'ops' && !owner.instanceId) {
    command.error(`error: --instance-id must name ${kind === 'agent' ? 'the agent' : "the runner's Lead"}`);
  }
  const body = { kind, ...owner };
  const made = await request<{ id: string; token: string }>(locateServer('ops'), 'POST', '/v1/tokens', { body });
  if (json) return console.log(JSON.stringify(made));
  console.error(`Made ${kind} token ${made.id}. It is shown only this once.`);
  console.log(made.token);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const reply = await request<{ tokens: TokenRow[] }>(locateServer('ops'), 'GET', '/v1/tokens');
  if (json) return console.log(printableJson(JSON.stringify(reply)));
  const { table } = await import('../terminal/screen.ts');
  const rows = reply.tokens.map((token) => [
    token.id,
    token.kind,
    printable(token.instanceId ?? '-'),
    printable(token.machine ?? '-'),
    localTime(token.createdAt),
    token.revokedAt ? localTime(token.revokedAt) : '-',
  ]);
  console.log(table([['ID', 'KIND', 'AGENT', 'MACHINE', 'CREATED', 'REVOKED'], ...rows]));
}

async function revoke(id: string): Promise<void> {
  await request(locateServer('ops'), 'DELETE', `/v1/tokens/${encodeURIComponent(id)}`);
  console.log(`Revoked token ${id}.`);
}

export function addTokenCommand(program: Command): void {
  const forMachine = 'muster token create runner --instance-id lead --machine build-2';
  const token = withExample(program.command('token'), forMachine).description('create, list and revoke tokens');
  withExample(token.command('create'), forMachine, 'muster token create agent --instance-id shop')
    .description('make a token and print it')
    .addArgument(new Argument('<kind>', 'what it may do').choices(['ops', 'agent', 'runner']))
    .option('--instance-id <id>', 'the agent it speaks as; for a runner, the Lead its agents report to')
    .option('--machine <name>', "for a runner: a later token with the same name takes over the machine's agents")
    .option('--json', 'print {id, token}')
    .action(create);
  withExample(token.command('list'), 'muster token list')
    .description('list tokens, without their secrets')
    .option('--json', 'print JSON')
    .action(list);
  withExample(token.command('revoke'), 'muster token revoke ID')
    .description('revoke a token')
    .argument('<id>', 'from `muster token list`')
    .action(revoke);
}
