import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { wholeNumber } from '../apps/cli/src/terminal/whole-number.ts';
import { Chance } from './chance.ts';
import { checkNotices, checkRound } from './checks.ts';
import { Crew } from './crew.ts';
import { FAULTS } from './faults.ts';
import { Findings } from './findings.ts';
import { PLANTS } from './plants.ts';
import { keepReading } from './reader.ts';
import { Host, until } from './rig/index.ts';
import { asOps, inWorld, PATIENT, type World } from './world.ts';
import { Writer } from './writer.ts';

const WRITERS = 32;
const VIOLATIONS_SHOWN = 10;
const KINDS = Object.keys(FAULTS);

const options = new Command('npm run test:faults --')
  .description('Break a running Muster while agents report to it, and check that nothing is lost or misreported.')
  .option('--seed <number>', 'chooses the faults, their targets and their lengths', wholeNumber(0, 2 ** 32), 1)
  .option('--faults <number>', 'how many', wholeNumber(1, 10_000), KINDS.length)
  .option('--rate <number>', 'the most reports a second, of all writers together', wholeNumber(1, 5000), 50)
  .option('--only <words>', 'only the faults with this in their name')
  .option('--no-redis', 'run the queue on Postgres')
  .option('--async-standby', 'fail over to a standby that lags, to see what that loses')
  .addOption(
    new Option('--plant <bug>', 'put a bug in the scratch database, to see the suite fail').choices(
      Object.keys(PLANTS),
    ),
  )
  .addHelpText(
    'after',
    `\nFaults:\n  ${KINDS.join('\n  ')}\n\nExample:\n  npm run test:faults -- --seed 7 --faults 200`,
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{
    seed: number;
    faults: number;
    rate: number;
    redis: boolean;
    asyncStandby?: true;
    only?: string;
    plant?: string;
  }>();

async function hireWriters(world: World): Promise<Writer[]> {
  const writers = await Promise.all(
    Array.from({ length: WRITERS }, async (_, index) => {
      const name = `writer-${index + 1}`;
      await asOps(world, 'POST', '/v1/instances', {
        name,
        instanceId: name,
        supervisorId: world.access.leadId,
        config: PATIENT,
      });
      const writer = new Writer(world, name, new Chance(options.seed, name));
      await writer.report();
      return writer;
    }),
  );
  await until('the team is projected', async () => {
    const { content } = await asOps<{ content: string }>(world, 'POST', '/v1/instances/lead/tools/list_subordinates');
    return JSON.parse(content).counts?.working === WRITERS;
  });
  return writers;
}

/** The next fault comes before Muster need have recovered from the last. */
async function strike(world: World, kinds: string[]): Promise<void> {
  for (const kind of kinds) {
    await sleep(world.chance.between(200, 1000));
    if (world.findings.violations.length > 0) return;
    console.error(`  ${kind}`);
    await FAULTS[kind]?.(world);
    world.findings.count(`faults: ${kind}`);
  }
}

async function playRound(world: World, writers: Writer[], crew: Crew, kinds: string[]): Promise<void> {
  const over = new AbortController();
  await Promise.all([
    strike(world, kinds).finally(() => over.abort()),
    ...writers.map((writer) => writer.write(Math.ceil((WRITERS * 1000) / options.rate), over.signal)),
    crew.work(over.signal),
    ...world.apis.map((api) => keepReading(world, api, writers, over.signal)),
  ]);
  await checkRound(world, writers);
  world.findings.count('rounds checked');
}

async function play(world: World): Promise<void> {
  const writers = await hireWriters(world);
  const crew = new Crew(world, new Chance(options.seed, 'crew'));
  await crew.hire();
  const deck = world.chance.deal(chosen);
  for (let done = 0; done < options.faults && world.findings.violations.length === 0; done += KINDS.length) {
    const kinds = Array.from({ length: Math.min(KINDS.length, options.faults - done) }, () => deck.next().value);
    console.error(`Faults ${done + 1} to ${done + kinds.length}, at ${Math.round(process.uptime())} s`);
    await playRound(world, writers, crew, kinds);
  }
  if (world.findings.violations.length === 0) await checkNotices(world, writers);
}

const host = new Host();
const unavailable = Object.entries({ Redis: options.redis, disk: host.canFillDisk, clock: host.canSetClock }).flatMap(
  ([word, isAvailable]) => (isAvailable ? [] : KINDS.filter((kind) => kind.includes(word))),
);
for (const kind of unavailable) console.log(`Left out: ${kind}`);
const chosen = KINDS.filter((kind) => kind.includes(options.only ?? '') && !unavailable.includes(kind));
if (chosen.length === 0) {
  console.error('error: --only matches no fault; --help lists them');
  process.exit(2);
}
// An exit runs the handlers that end the programs; a signal's default would not.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const findings = new Findings();
await inWorld(
  {
    host,
    standbyIsSynchronous: !options.asyncStandby,
    findings,
    chance: new Chance(options.seed, 'faults'),
    usesRedis: options.redis,
    plant: PLANTS[options.plant ?? ''],
  },
  play,
).catch((error) => findings.violations.push(error.message));

const { counts, violations } = findings;
for (const what of [...counts.keys()].sort()) console.log(`${String(counts.get(what)).padStart(8)}  ${what}`);
for (const violation of violations.slice(0, VIOLATIONS_SHOWN)) console.log(`VIOLATION: ${violation}`);
console.log(`Seed ${options.seed}: ${violations.length} violations in ${Math.round(process.uptime())} s.`);
process.exit(violations.length > 0 ? 1 : 0);
