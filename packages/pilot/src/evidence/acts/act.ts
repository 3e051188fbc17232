import { basename } from 'node:path';
import { cleanProse, LIMITS, type PilotData } from '@muster/domain';
import { nameRepository } from '../git/remotes.ts';
import type { Finding } from './finding.ts';
import type { Verdict } from './verdict.ts';

export type Act = PilotData<'act.recorded'>;

/** An act that a call is about to attempt. `untold` says why there is no telling whether it goes to the trunk. */
export type PlannedAct = Act & { untold?: string };

const SUMMARY_CHARS = 200;
const NAME_CHARS = 200;

/** A name is left out where the shell had yet to work it out. */
const plain = (name: string | undefined): string | undefined =>
  name && name.length <= NAME_CHARS && !/[$`*]/.test(name) ? name : undefined;

export function actOf(finding: Finding, ok: Verdict, command: string | undefined): Act {
  const { kind, summary, trunk, irreversible, number, url } = finding;
  const [repo, ref] = [plain(finding.repo), plain(finding.ref)];
  return {
    kind,
    summary: cleanProse(summary, SUMMARY_CHARS),
    ok,
    ...(command && { command: cleanProse(command, LIMITS.proseChars) }),
    ...(trunk && { trunk }),
    ...(irreversible && { irreversible }),
    ...(repo && { repo }),
    ...(ref && { ref }),
    ...(number !== undefined && { number }),
    ...(url && { url }),
  };
}

/** Where a remote's pushes go. One that is not set up is an address itself. */
export const addressOf = (remote: string, config: Map<string, string>): string =>
  config.get(`remote.${remote}.pushurl`) ?? config.get(`remote.${remote}.url`) ?? remote;

export function repositoryAt(address: string): string | undefined {
  const { githubRepo, fullName, name } = nameRepository(address);
  return githubRepo ?? fullName ?? name;
}

/** A fork's clone is named after its upstream, as a snapshot names it. */
export function repositoryOf(checkout: string, config: Map<string, string>): string {
  const first = [...config].find(([key]) => /^remote\..+\.url$/.test(key))?.[1];
  const address = config.get('remote.upstream.url') ?? config.get('remote.origin.url') ?? first;
  return repositoryAt(address ?? '') ?? basename(checkout);
}
