import { itemOf, listed, namesOfRepo, needsOf, type QueuedGoal, quoted, type Warning } from '@muster/domain';
import { pilotFinder, readPilots } from '../../reading/backlog.ts';
import { type Reading, readCurrent } from '../../reading/read-current.ts';
import { readKnownKeys, readStandings } from '../../reading/standings.ts';
import type { ToolCall } from '../tool.ts';

type Goal = Pick<QueuedGoal, 'repo' | 'for' | 'needs' | 'workItem'>;

const MOST_CANDIDATES = 10;

const among = (what: string, known: string[]): string =>
  known.length > 0 ? ` Known ${what}: ${known.slice(0, MOST_CANDIDATES).join(', ')}.` : '';

async function aboutRepo(reading: Reading, leadId: string, repo: string): Promise<Warning[]> {
  const pilots = await readPilots(reading, leadId);
  if (pilotFinder(pilots, reading.moment.asOf)({ repo })) return [];
  const known = [...new Set(pilots.flatMap(({ pulse }) => pulse?.takesGoalsOf || []))];
  if (known.some((each) => namesOfRepo(each).includes(repo.toLowerCase())))
    return [{ code: 'no_pilot', message: `No Pilot in ${quoted(repo)} is listening. The goal waits until one is.` }];
  const message = `No Pilot of yours has been seen in ${quoted(repo)}. The goal waits for one.${among('repositories', known)}`;
  return [{ code: 'unknown_repo', message }];
}

async function aboutItems(reading: Reading, leadId: string, goal: Goal): Promise<Warning[]> {
  const own = goal.workItem && itemOf(goal.workItem.key, goal.repo);
  const needs = needsOf(goal);
  const standingOf = await readStandings(reading, leadId, own ? [own, ...needs] : needs);
  const warnings: Warning[] = [];
  const state = own && standingOf(own).state;
  if (own && (state === 'queued' || state === 'running')) {
    const message = `${own.key} is ${state} already, and is now delegated twice. stop_work with this runId withdraws the new goal.`;
    warnings.push({ code: 'already_delegated', message });
  }
  const unknown = needs.filter((need) => standingOf(need).state === 'unknown').map(({ key }) => key);
  if (unknown.length > 0) {
    const known = among('keys', await readKnownKeys(reading, leadId, MOST_CANDIDATES));
    const message = `Your team knows no ${listed(unknown)} yet. The goal waits until it does.${known}`;
    warnings.push({ code: 'unknown_item', message });
  }
  const failed = needs.filter((need) => standingOf(need).failed).map(({ key }) => key);
  if (failed.length > 0)
    warnings.push({ code: 'item_failed', message: `The goal waits for what has failed: ${listed(failed)}.` });
  return warnings;
}

/** What a Lead should know about a goal that it is about to give. */
export async function goalWarnings({ workspace, leadId }: ToolCall, goal: Goal): Promise<Warning[]> {
  const forAnyPilot = goal.for === undefined ? goal.repo : undefined;
  if (!forAnyPilot && !goal.workItem && !goal.needs) return [];
  const warnings = readCurrent(workspace, [], async (reading) => [
    ...(await aboutItems(reading, leadId, goal)),
    ...(forAnyPilot ? await aboutRepo(reading, leadId, forAnyPilot) : []),
  ]);
  // Views that cannot be read are no reason to refuse a goal.
  return warnings.catch(() => []);
}
