import type { PilotData } from '@muster/domain';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import {
  type AgentOptions,
  identifier,
  openReport,
  reportCommand,
  type WorkOptions,
  withWorkOptions,
} from './options.ts';

type StartOptions = AgentOptions & WorkOptions & { id?: string; continues?: string; maxIterations?: number };
type PauseOptions = AgentOptions & Omit<PilotData<'run.paused'>, 'question'>;
type EndOptions = AgentOptions & { outcome?: PilotData<'run.ended'>['outcome']; exitCode?: number; reason?: string };

function instant(typed: string): string {
  const time = /^\d{4}-\d\d-\d\d[T ].*(?:Z|[+-]\d\d:?\d\d)$/i.test(typed) ? Date.parse(typed) : Number.NaN;
  if (Number.isNaN(time)) throw new InvalidArgumentError('Give a time with its zone, such as 2026-08-11T01:53:00Z.');
  return new Date(time).toISOString();
}

export function addRunReports(report: Command): void {
  const run = report.command('run').description('start, advance, pause or end a run');
  const startExample = 'muster report run start "Fix the cart total" --work 218';
  withExample(run, startExample, 'muster report run end "Fixed, with a test"');

  withWorkOptions(reportCommand(run, 'start', 'open a run, take its baseline and print its id', startExample))
    .argument('<objective>', 'what the run is for')
    .option('--id <runId>', "the run's id (default: a new one)", identifier)
    .option('--continues <runId>', "take over that run's baseline and work item", identifier)
    .option('--max-iterations <n>', 'how many iterations it may take', wholeNumber(1))
    .action(async (objective: string, options: StartOptions) => {
      const { workEvent } = await import('@muster/pilot');
      const { id, continues, maxIterations, title, url } = options;
      const work = options.work ? workEvent(options.work, { title, url }) : undefined;
      const runId = await (await openReport(options)).startRun({
        objective,
        runId: id,
        continues,
        maxIterations,
        work,
      });
      if (runId) console.log(runId);
    });

  reportCommand(
    run,
    'progress',
    'show that the run is alive, and what it is doing',
    'muster report run progress "Testing"',
  )
    .argument('[note]')
    .option('--iteration <n>', 'which iteration this is', wholeNumber(0))
    .action(async (note: string | undefined, options: AgentOptions & { iteration?: number }) => {
      await (await openReport(options)).send({ type: 'run.progressed', data: { note, iteration: options.iteration } });
    });

  reportCommand(run, 'pause', 'say that the run waits', 'muster report run pause "Which currency?"')
    .argument('[question]', 'what it needs to know')
    .addOption(
      new Option('--reason <reason>', '(default: question if one is given, else other)').choices([
        'permission',
        'question',
        'rate_limit',
        'other',
      ]),
    )
    .option('--until <time>', 'when it expects to go on', instant)
    .action(async (question: string | undefined, options: Partial<PauseOptions>) => {
      const { reason = question ? 'question' : 'other', until } = options;
      await (await openReport(options)).send({ type: 'run.paused', data: { reason, question, until } });
    });

  reportCommand(run, 'resume', 'end a pause', 'muster report run resume').action(async (options: AgentOptions) => {
    await (await openReport(options)).send({ type: 'run.resumed', data: {} });
  });

  const endExamples = [
    'muster report run end "Fixed, with a test"',
    `trap 'muster report run end --exit-code $?' EXIT`,
  ];
  reportCommand(run, 'end', 'take a last snapshot and end the run', ...endExamples)
    .argument('[summary]', 'what came of it')
    .addOption(
      new Option('--outcome <outcome>', '(default: completed)')
        .choices(['completed', 'failed', 'cancelled', 'needs_human'])
        .conflicts('exitCode'),
    )
    .option('--exit-code <n>', 'completed if 0, else failed', wholeNumber(0))
    .option('--reason <text>', 'why it stopped')
    .action(async (summary: string | undefined, options: EndOptions) => {
      const { exitCode, outcome = exitCode ? 'failed' : 'completed' } = options;
      const stopReason = options.reason ?? (exitCode ? `Exit code ${exitCode}.` : undefined);
      await (await openReport(options)).endRun({ outcome, summary, stopReason });
    });
}
