import type { ActKind } from '@muster/domain';
import { type Arguments, readArguments } from '../shell/arguments.ts';
import { type Finding, phrase } from './finding.ts';
import { isTrunk } from './push-targets.ts';

const FORGE_VALUED =
  'R repo t title b body F body-file B base H head a assignee l label notes subject X method f field raw-field ' +
  'header input q jq hostname match-head-commit branch source r reviewer milestone project template author-email';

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

/** The weightiest first. */
const MUTATIONS: [names: string, finding: Finding][] = [
  ['mergePullRequest', { kind: 'pr.merge', summary: 'Merge a pull request' }],
  [
    'enablePullRequestAutoMerge|enqueuePullRequest',
    { kind: 'pr.merge', summary: 'Merge a pull request once its checks pass', unprovenByExit: true },
  ],
  [
    'mergeBranch|createCommitOnBranch|updateRefs?|deleteRef',
    { kind: 'push', summary: 'Change a branch by GraphQL', untold: 'a GraphQL mutation chooses the branch' },
  ],
  ['createPullRequest', { kind: 'pr.open', summary: 'Open a pull request' }],
];

const PULL_REQUEST_URL = /https?:\/\/[\w.:-]+\/([\w./-]{1,200}?)(?:\/-)?\/(?:pull|merge_requests)\/(\d{1,9})\b/g;

/** Each pull request whose address stands in a text. */
export function pullRequestsIn(text = ''): Pick<Finding, 'repo' | 'number' | 'url'>[] {
  const found = [...text.matchAll(PULL_REQUEST_URL)].map(([url, repo, number]) => ({
    repo,
    number: Number(number),
    url,
  }));
  return [...new Map(found.map((each) => [each.url, each])).values()];
}

/** Acts of `gh` and `glab`. */
export function findForgeAct([program, ...words]: string[]): Finding | undefined {
  // `-r` is a merge's method, and elsewhere takes a reviewer.
  const args = readArguments(words, words.includes('merge') ? FORGE_VALUED.replace(' r ', ' ') : FORGE_VALUED);
  const finding = findByVerb(program, args, words);
  return finding && { repo: args.value('R', 'repo')?.replace(/^.*[/:](?=[^/]+\/[^/]+$)/, ''), ...finding };
}

function findByVerb(program: string | undefined, args: Arguments, words: string[]): Finding | undefined {
  const [noun, verb, subject] = args.operands;
  if (args.has('help', 'h', 'dry-run', 'disable-auto') || (program === 'gh' && args.has('w', 'web'))) return undefined;
  if (noun === 'api') return findApiAct(args, words);
  if (noun === 'repo' && verb === 'sync') return findSync(args, subject);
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
  if (kind === 'pr.open') return { kind, summary, ref: args.value('H', 'head')?.replace(/^.*:/, '') };
  if (kind !== 'pr.merge') return { kind, summary, ...(noun === 'repo' && subject && { repo: subject }) };
  // Both also exit 0 where the merge is only queued, or was made before.
  return { kind, summary, unprovenByExit: true, ...pullRequestNamed(subject) };
}

/** By its number, its address or its branch. */
function pullRequestNamed(subject: string | undefined): Partial<Finding> {
  const number = /^[#!]?(\d{1,9})$/.exec(subject ?? '')?.[1];
  return number ? { number: Number(number) } : (pullRequestsIn(subject)[0] ?? { ref: subject });
}

/** With no repository named, it updates the local one. With no branch, the default one. */
function findSync(args: Arguments, repo: string | undefined): Finding | undefined {
  const branch = args.value('b', 'branch');
  const summary = `Sync ${branch ?? 'the trunk'} of ${repo ?? 'the checkout'} from its source`;
  if (!repo) return args.has('force') ? { kind: 'reset.hard', summary: `${summary}, by force` } : undefined;
  const push = { ...(branch ? forgePush(branch, summary) : ({ kind: 'push.trunk', summary } as const)), repo };
  if (!args.has('force')) return push;
  return {
    ...push,
    kind: 'push.force',
    summary: `${summary}, by force`,
    ...(push.kind === 'push.trunk' && { trunk: true }),
  };
}

function findMutation(words: string[]): Finding | undefined {
  const calls = (names: string): boolean =>
    words.some((word) => /\bmutation\b/.test(word) && new RegExp(String.raw`\b(?:${names})\s*\(`).test(word));
  return MUTATIONS.find(([names]) => calls(names))?.[1];
}

function findApiAct(args: Arguments, words: string[]): Finding | undefined {
  const endpoint = args.operands[1] ?? '';
  if (endpoint === 'graphql') return findMutation(words);
  const method = args.value('X', 'method') ?? (args.has('f', 'F', 'field', 'raw-field', 'input') ? 'POST' : 'GET');
  return findRestAct(method, endpoint, words);
}

/** A call to GitHub's REST API by `curl`, which exits 0 on a refusal unless told otherwise. */
export function findCurlAct(words: string[]): Finding | undefined {
  const args = readArguments(words, 'X request H header d data data-raw json u user o output');
  const url = args.operands.find((word) => /^https:\/\/(?:api\.github\.com|[^/]+\/api\/v3)\//.test(word));
  const method = args.value('X', 'request') ?? (args.has('d', 'data', 'data-raw', 'json') ? 'POST' : 'GET');
  if (url?.endsWith('/graphql')) {
    const mutation = findMutation(words);
    return mutation && { ...mutation, unprovenByExit: true };
  }
  const finding = url ? findRestAct(method, url, words) : undefined;
  return finding && { ...finding, unprovenByExit: !args.has('f', 'fail', 'fail-with-body') };
}

function findRestAct(method: string, endpoint: string, words: string[]): Finding | undefined {
  const [, repo, route = ''] = /(?:^|\/)repos\/([^/?]+\/[^/?]+|\$[^/?]+)([^?]*)/.exec(endpoint) ?? [];
  const finding = repo ? findByRoute(method, repo, route, words) : undefined;
  // gh fills in `{owner}/{repo}` from the checkout.
  return finding && { ...finding, ...(repo && !/[{:]/.test(repo) && { repo }) };
}

function findByRoute(method: string, repo: string, route: string, words: string[]): Finding | undefined {
  const call = `${method.toUpperCase()} ${route.replace(/\/$/, '')}`;
  const pull = /^PUT \/pulls\/([^/]+)\/merge$/.exec(call)?.[1];
  const [, refMethod, ref] = /^(DELETE|PATCH) \/git\/refs\/(?:heads\/)?(.+)$/.exec(call) ?? [];
  const field = (name: string): string | undefined =>
    new RegExp(String.raw`(?:^|[\n"])${name}(?:=|": ?")([^\s"]+)`).exec(words.join('\n'))?.[1];
  const sets = (field: string): boolean => words.some((word) => new RegExp(`\\b${field}"?[=:] ?true`).test(word));
  if (pull)
    return {
      kind: 'pr.merge',
      summary: `Merge pull request ${pull} of ${repo}`,
      number: pullRequestNamed(pull).number,
    };
  if (call === 'POST /pulls') return { kind: 'pr.open', summary: `Open a pull request on ${repo}`, ref: field('head') };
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
  return forced ? { ...forgePush(ref, summary), kind: 'push.force', ...(trunk && { trunk }) } : forgePush(ref, summary);
}

/** A change that the forge itself makes to a branch. */
const forgePush = (branch: string | undefined, summary: string): Finding => ({
  kind: isTrunk(branch) ? 'push.trunk' : 'push',
  summary,
  ...(branch && !/[$`{]/.test(branch) ? { ref: branch } : { untold: 'it does not name its branch plainly' }),
});
