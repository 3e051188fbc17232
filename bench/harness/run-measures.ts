import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocalPostgres } from '@muster/db/launcher';
import pg from 'pg';
import type { Measure } from '../measures/catalog.ts';
import { describeMachine, saveResult } from '../report/results.ts';
import { writeOutcomes } from '../report/tables.ts';
import { summariseProfile } from './profile.ts';
import { type Options, Stage } from './stage.ts';

async function runMeasure(stage: Stage, name: string, measure: Measure, resultsFile: string): Promise<void> {
  const began = performance.now();
  const { rounds, quick, profile } = stage.options;
  const outcome = await measure.run(stage).finally(() => stage.clear());
  console.log(`\n## ${name} (${Math.round((performance.now() - began) / 1000)} s)\n\n${writeOutcomes([outcome])}`);
  for (const { label, folder } of stage.profiles) {
    // Each thread writes one, named CPU.date.time.pid.thread.number.cpuprofile.
    for (const file of readdirSync(folder).filter((each) => each.endsWith('.cpuprofile'))) {
      const thread = file.split('.')[4] === '0' ? 'the main thread' : "the worker's thread";
      console.log(`\nProfile of ${label}, ${thread}. ${summariseProfile(join(folder, file), stage.timedWindows)}`);
    }
  }
  // The profiler slows Muster alone, so such a run is no comparison.
  if (!profile)
    saveResult(resultsFile, name, { machine: await describeMachine(stage.cluster), rounds, quick, ...outcome });
}

/** On a Postgres of its own. A measure that fails does not stop the others; gives the names of those that did. */
export async function runMeasures(
  measures: [string, Measure][],
  options: Options,
  resultsFile: string,
): Promise<string[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  process.setMaxListeners(0).once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // Exiting is what ends the servers.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  chmodSync(scratch, 0o755);
  const postgres = await startLocalPostgres(join(scratch, 'data'));
  const cluster = new pg.Pool({ connectionString: postgres.url, max: 1 });
  const failed: string[] = [];
  for (const [name, measure] of measures) {
    console.error(`Measuring ${name}…`);
    await runMeasure(new Stage(options, cluster, postgres.url, scratch), name, measure, resultsFile).catch((error) => {
      console.error(`${name} failed:`, error);
      failed.push(name);
    });
  }
  await cluster.end();
  await postgres.stop();
  return failed;
}
