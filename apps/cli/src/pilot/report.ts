import { text as readAll } from 'node:stream/consumers';
import { ACT_KINDS, type ActKind, LIMITS, type PilotData } from '@muster/domain';
import type { Usage, WorkOutcome } from '@muster/pilot';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { withExample } from '../terminal/example.ts';
import { printable } from '../terminal/printable.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { type AgentOptions, identifier, openReport, reportCommand } from './options.ts';
import { addRunReports } from './report-run.ts';

interface ActOptions extends AgentOptions {
  ok?: boolean;
  failed?: boolean;
  irreversible?: boolean;
  repo?: string;
  ref?: string;
  number?: number;
  url?: string;
  command?: string;
  exitCode?: number;
}

export function addReportCommands(program: Command): void {
  const report = program.command('report').description('report as a Pilot from any script');
  withExample(
    report,
    'muster report run start "Fix the cart total" --work 218',
    'muster report message "The total now counts quantity."',
    'muster report run end',
  );
  for (const add of [addRunReports, addWork, addAct, addTree, addMessage, addUsage]) add(report);
}

function addWork(report: Command): void {
  const examples = ['muster report work 218 --title "Cart total"', 'muster report work 218 --outcome done'];
  reportCommand(report, 'work', 'start, queue or finish a work item', ...examples)
    .argument('<key>', 'the issue or ticket: 42, "#42", ENG-7', identifier)
    .option('--title <text>', 'its title')
    .option('--url <url>', 'its address')
    .addOption(new Option('--queued', 'it comes later').conflicts('outcome'))
    .addOption(
      new Option('--outcome <outcome>', 'finish it').choices(['done', 'failed', 'blocked', 'needs_human', 'cancelled']),
    )
    .option('--detail <text>', 'more about the outcome')
    .action(async (key: string, options: AgentOptions & { outcome?: WorkOutcome; url?: string }) => {
      await (await openReport(options)).work(key, options);
    });
}

function addAct(report: Command): void {
  const examples = [
    'muster report act deploy "Deployed to staging" --ok',
    'git push; muster report act --command "git push" --exit-code $?',
  ];
  reportCommand(report, 'act', 'record a consequential act, or those found in a command', ...examples)
    .addArgument(new Argument('[kind]').choices(ACT_KINDS))
    .argument('[summary]', 'what was done')
    .addOption(new Option('--ok', 'it is known to be done').conflicts(['failed', 'exitCode']))
    .addOption(new Option('--failed', 'it is known not to be done').conflicts('exitCode'))
    .option('--irreversible', 'it cannot be undone, whatever its kind')
    .option('--repo <name>', 'the repository that it touched')
    .option('--ref <name>', 'the branch or tag')
    .option('--number <n>', "a pull request's number", wholeNumber(1))
    .option('--url <url>', "a pull request's address")
    .option('--command <line>', 'the shell command; with no kind, its acts are worked out and printed')
    .option('--exit-code <n>', "the command's exit code", wholeNumber(0))
    .action(async (kind: ActKind | undefined, summary: string | undefined, options: ActOptions, self: Command) => {
      const { command, exitCode, irreversible, repo, ref, number, url } = options;
      if (kind) {
        const ok = options.ok || exitCode === 0 ? true : options.failed ? false : null;
        const data = { kind, summary: summary ?? command ?? kind, ok, command, irreversible, repo, ref, number, url };
        return (await openReport(options)).act(data);
      }
      if (!command) return self.error('error: give a kind of act, or --command');
      if (options.ok || options.failed || irreversible || repo || ref || number || url)
        self.error('error: with no kind, give only --exit-code');
      for (const act of await (await openReport(options)).command(command, { exitCode })) {
        console.log(`${act.kind}\t${act.ok ?? 'unknown'}\t${printable(act.summary)}`);
      }
    });
}

function addTree(report: Command): void {
  reportCommand(report, 'tree', "send the checkout's dirty files now", 'muster report tree').action(
    async (options: AgentOptions) => (await openReport(options)).tree(),
  );
}

function addMessage(report: Command): void {
  const examples = ['muster report message "Fixed."', 'npm test 2>&1 | muster report message --role tool'];
  reportCommand(report, 'message', 'record text that the Lead can read', ...examples)
    .argument('[text]', `(default: stdin; shortened at ${LIMITS.messageChars} characters)`)
    .addOption(new Option('--role <role>').choices(['assistant', 'user', 'tool']).default('assistant'))
    .action(async (typed: string | undefined, options: AgentOptions & PilotData<'message.recorded'>, self: Command) => {
      if (typed === undefined && process.stdin.isTTY) self.error('error: give the text, or pipe it in');
      const whole = typed === undefined || typed === '-' ? await readAll(process.stdin) : typed;
      const text = whole.replaceAll('\r\n', '\n').trimEnd();
      if (!text) self.error('error: the message is empty');
      await (await openReport(options)).send({ type: 'message.recorded', data: { role: options.role, text } });
    });
}

function dollars(typed: string): number {
  if (/^(?:\d+\.?\d*|\.\d+)$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give an amount such as 1.25.');
}

function addUsage(report: Command): void {
  reportCommand(report, 'usage', "record the run's totals so far", 'muster report usage --cost-usd 0.42')
    .option('--input-tokens <n>', 'tokens read', wholeNumber(0))
    .option('--output-tokens <n>', 'tokens written', wholeNumber(0))
    .option('--cost-usd <amount>', 'cost in US dollars', dollars)
    .action(async (options: AgentOptions & Usage, self: Command) => {
      const { inputTokens, outputTokens, costUsd } = options;
      if ((inputTokens ?? outputTokens ?? costUsd) === undefined) self.error('error: give at least one figure');
      await (await openReport(options)).send({ type: 'usage.reported', data: { inputTokens, outputTokens, costUsd } });
    });
}
