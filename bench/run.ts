import { fileURLToPath } from 'node:url';
import { Argument, Command } from 'commander';
import { runMeasures } from './harness/run-measures.ts';
import { MEASURES } from './measures/catalog.ts';
import { readResults } from './report/results.ts';
import { rewriteDocs } from './report/write-docs.ts';

interface Flags {
  rounds?: number;
  quick?: true;
  profile?: true;
  release?: string;
  results: string;
  writeDocs?: true;
}

const all = Object.entries(MEASURES);
const program = new Command('npm run bench --')
  .description('Measure the built program beside its baselines, on a Postgres of its own.')
  .addArgument(new Argument('[name...]', 'without one, all but the long ones').choices(Object.keys(MEASURES)))
  .option('--rounds <number>', 'after the warm-up (default: 9, or 3 with --quick)', Number)
  .option('--quick', 'shorter turns and smaller histories')
  .option('--profile', "print where Muster's processes spend their time, and save no result")
  .option('--release <folder>', 'a built checkout of an earlier release, to take turns with this one')
  .option('--results <file>', 'to merge the results into', fileURLToPath(new URL('results.ndjson', import.meta.url)))
  .option('--write-docs', 'rewrite docs/performance.md from the results, after the named measures if any')
  .addHelpText('after', '\nExample:\n  npm run bench -- ingest status --quick --profile')
  .parse();

const { quick = false, profile = false, rounds = quick ? 3 : 9, release, results, writeDocs } = program.opts<Flags>();
if (!Number.isInteger(rounds) || rounds < 1)
  program.error('error: --rounds takes a whole number from 1.', { exitCode: 2 });

const names = program.args;
const chosen = all.filter(([name, { long }]) => (names.length > 0 ? names.includes(name) : !long && !writeDocs));
const failed = chosen.length > 0 ? await runMeasures(chosen, { rounds, quick, profile, release }, results) : [];
if (writeDocs) rewriteDocs(fileURLToPath(new URL('../docs', import.meta.url)), readResults(results));
if (failed.length > 0) program.error(`Failed: ${failed.join(', ')}.`);
