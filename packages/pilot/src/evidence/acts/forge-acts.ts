import type { ActKind } from '@muster/domain';
import { type Arguments, readArguments } from '../shell/arguments.ts';
import { type Finding, phrase } from './finding.ts';
import { isTrunk } from './push-targets.ts';

const FORGE_VALUED =
  'R repo t title b body F body-file B base H head a assignee l label notes subject X method f field raw-field ' +
  'header input q jq hostname match-head-commit';

const FORGE_VERBS = new Map<string, [ActKind, string]>([
  ['pr merge', ['pr.merge', 'Merge pull request']],
  ['mr merge', ['pr.merge', 'Merge merge request']],
  ['mr accept', ['pr.merge', 'Merge merge request']],
  ['pr create', ['pr.open', 'Open a pull request']],
  ['pr new', ['pr.open', 'Open a pull request']],
  ['mr create', ['pr.open', 'Open a merge request']],
  ['repo delete', ['repo.delete', 'Delete repository']],
  ['release create', ['release.publish', 'Publish release']],
  ['release delete', ['other', 'Delete release']],
  ['repo archive', ['other', 'Archive repository']],
]);

/** Acts of `gh` and `glab`. */
export function findForgeAct([program, ...words]: string[]): Finding | undefined {
  const args = readArguments(words, FORGE_VALUED);
  const [noun, verb, subject] = args.operands;
  if (args.has('help', 'h', 'dry-run', 'disable-auto') || (program === 'gh' && args.has('w', 'web'))) return undefined;
  if (noun === 'api') return findApiAct(args, words);
  if (noun === 'release') {
    const published = args.value('draft') === 'false';
    if (verb === 'edit' && published) return { kind: 'release.publish', summary: phrase('Publish release', subject) };
    if (args.has('d', 'draft') && !published) return undefined;
  }
  if (noun === 'pr' && verb === 'close' && args.has('d', 'delete-branch')) {
    return { kind: 'push', summary: phrase('Delete the branch of pull request', subject) };
  }
  const known = FORGE_VERBS.get(`${noun} ${verb}`);
  if (!known) return undefined;
  const [kind, action] = known;
  const title = kind === 'pr.open' ? args.value('t', 'title') : undefined;
  const later = args.has('auto', 'auto-merge');
  const summary = phrase(action, subject, title && `"${title}"`, later ? 'once its checks pass' : undefined);
  // While a pipeline runs, glab by default only schedules the merge.
  const unprovenByExit = later || (program === 'glab' && kind === 'pr.merge');
  return { kind, summary, ...(unprovenByExit && { unprovenByExit }) };
}

function findApiAct(args: Arguments, words: string[]): Finding | undefined {
  const endpoint = args.operands[1] ?? '';
  if (endpoint === 'graphql') {
    const merges = words.some((word) => /\bmutation\b/.test(word) && /\bmergePullRequest\s*\(/.test(word));
    return merges ? { kind: 'pr.merge', summary: 'Merge a pull request' } : undefined;
  }
  const method = args.value('X', 'method') ?? (args.has('f', 'F', 'field', 'raw-field', 'input') ? 'POST' : 'GET');
  return findRestAct(method, endpoint, words);
}

/** A call to GitHub's REST API by `curl`, which exits 0 on a refusal unless told otherwise. */
export function findCurlAct(words: string[]): Finding | undefined {
  const args = readArguments(words, 'X request H header d data data-raw json u user o output');
  const url = args.operands.find((word) => /^https:\/\/(?:api\.github\.com|[^/]+\/api\/v3)\//.test(word));
  const method = args.value('X', 'request') ?? (args.has('d', 'data', 'data-raw', 'json') ? 'POST' : 'GET');
  const finding = url ? findRestAct(method, url, words) : undefined;
  return finding && { ...finding, unprovenByExit: !args.has('f', 'fail', 'fail-with-body') };
}

function findRestAct(method: string, endpoint: string, words: string[]): Finding | undefined {
  const [, repo, route = ''] = /(?:^|\/)repos\/([^/?]+\/[^/?]+|\$[^/?]+)([^?]*)/.exec(endpoint) ?? [];
  if (!repo) return undefined;
  const call = `${method.toUpperCase()} ${route.replace(/\/$/, '')}`;
  const pull = /^PUT \/pulls\/([^/]+)\/merge$/.exec(call)?.[1];
  const [, refMethod, ref] = /^(DELETE|PATCH) \/git\/refs\/(?:heads\/)?(.+)$/.exec(call) ?? [];
  const field = (name: string): string | undefined =>
    new RegExp(String.raw`(?:^|[\n"])${name}(?:=|": ?")([^\s"]+)`).exec(words.join('\n'))?.[1];
  const sets = (field: string): boolean => words.some((word) => new RegExp(`\\b${field}"?[=:] ?true`).test(word));
  if (pull) return { kind: 'pr.merge', summary: `Merge pull request ${pull} of ${repo}` };
  if (call === 'POST /pulls') return { kind: 'pr.open', summary: `Open a pull request on ${repo}` };
  if (call === 'DELETE ') return { kind: 'repo.delete', summary: `Delete repository ${repo}` };
  if (call === 'POST /releases' && !sets('draft')) {
    return { kind: 'release.publish', summary: `Publish a release of ${repo}` };
  }
  if (call === 'POST /merges') return forgePush(field('base'), `Merge into ${field('base') ?? 'a branch'} of ${repo}`);
  if (/^(?:PUT|DELETE) \/contents\//.test(call)) {
    const branch = field('branch');
    // With no branch the default one is written to, unless a body that is read from a file names another.
    const toDefault = !branch && !words.some((word) => /^(?:--input|@)/.test(word));
    return { ...forgePush(branch, `Commit a file to ${repo}`), ...(toDefault && { kind: 'push.trunk' }) };
  }
  if (!refMethod) return undefined;
  const [deletes, trunk] = [refMethod === 'DELETE', isTrunk(ref)];
  const summary = `${deletes ? 'Delete' : 'Move'} ${ref} of ${repo}`;
  const forced = deletes ? trunk : sets('force');
  return forced ? { kind: 'push.force', summary, ...(trunk && { trunk }) } : forgePush(ref, summary);
}

/** A change that the forge itself makes to a branch. */
const forgePush = (branch: string | undefined, summary: string): Finding => ({
  kind: isTrunk(branch) ? 'push.trunk' : 'push',
  summary,
});
