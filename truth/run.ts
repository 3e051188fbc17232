import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../apps/cli/src/terminal/whole-number.ts';
import { PLANTS } from './plants.ts';
import { parseSteps, playDay, type Setting } from './play/play-day.ts';
import { shrink } from './play/shrink.ts';
import { Report } from './report.ts';
import { startServer } from './stage/server.ts';

interface Options {
  seed: number;
  days: number;
  steps: number;
  only?: string[];
  replay?: string[];
  shrink: boolean;
  shrinkSeconds: number;
  keep?: boolean;
  plant?: string;
  plants: boolean;
}

function stepsGiven(written: string): string[] {
  try {
    return parseSteps(written);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const options = new Command('npm run test:truth --')
  .description('Play working days whose truth is known, and judge all that the status says after each step.')
  .option('--seed <number>', "the first day's; each later day has the next", wholeNumber(0, 2 ** 32), 1)
  .option('--days <number>', 'how many', wholeNumber(1, 10_000), 10)
  .option('--steps <number>', 'in a day', wholeNumber(1, 1000), 60)
  .option('--only <kinds...>', 'count only statements whose kind begins so, such as file or act.missing')
  .option('--replay <steps>', 'play the steps that a failure printed', stepsGiven)
  .option('--no-shrink', 'print failures without looking for fewer steps')
  .option('--shrink-seconds <number>', 'how long to look, for all failures together', wholeNumber(1, 3600), 60)
  .option('--keep', "keep the scratch folder, with each day's repositories and data folder")
  .addOption(new Option('--plant <bug>', 'put a fault in, to see the simulator fail').choices(Object.keys(PLANTS)))
  .option('--no-plants', 'skip the check that each known plant is caught')
  .addHelpText('after', '\nExample:\n  npm run test:truth -- --seed 7 --days 2 --only file tree')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<Options>();

/** A simulator that had gone blind would find no false statement either. */
async function tryPlants(setting: Setting, report: Report): Promise<void> {
  for (const [name, plant] of Object.entries(PLANTS)) {
    const { tally } = await playDay({ ...setting, plant }, parseSteps(plant.steps));
    report.addPlant(
      name,
      tally.findings.some(({ kind }) => kind === plant.reportedAs),
    );
  }
}

async function play(setting: Setting, report: Report): Promise<void> {
  if (options.replay)
    return report.add(await playDay({ ...setting, onStep: (step) => console.error(`  ${step}`) }, options.replay));
  for (let seed = options.seed; seed < options.seed + options.days; seed++) {
    const played = await playDay(setting, { seed, length: options.steps });
    report.add(played, seed);
    console.error(`Seed ${seed}: ${played.tally.findings.length} findings, at ${Math.round(process.uptime())} s`);
    for (const { kind, message } of played.tally.findings) console.error(`  ${kind}: ${message}`);
  }
  if (options.plants && !options.plant) await tryPlants(setting, report);
  const deadline = Date.now() + options.shrinkSeconds * 1000;
  for (const finding of options.shrink ? report.findings : []) {
    if (Date.now() > deadline) break;
    console.error(`Shrinking ${finding.kind}`);
    report.keep({ ...(await shrink(setting, finding, deadline)), seed: finding.seed });
  }
}

const interrupted = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupted.abort(new Error('Interrupted.')));

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-truth-')));
// Postgres may run as another user.
chmodSync(folder, 0o755);
const report = new Report(options.only ?? []);
let homes = 0;
try {
  const server = await startServer(folder);
  const newHome = (): string => join(folder, `day-${++homes}`);
  await play({ server, newHome, plant: PLANTS[options.plant ?? ''] ?? {}, signal: interrupted.signal }, report).finally(
    server.stop,
  );
  report.print(options.plant ? ` --plant ${options.plant}` : '');
  process.exitCode = report.passes ? 0 : 1;
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  if (options.keep) console.log(`The folder is kept: ${folder}`);
  else rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
