import type { Arguments } from '../shell/arguments.ts';
import type { Finding } from './finding.ts';

/** What git knows that decides where a push lands. */
export interface PushContext {
  /** The branch checked out when the push runs. */
  branch?: string;
  config: Map<string, string>;
  /** Commits by full ref name. */
  refs: Map<string, string>;
  /** Each remote's HEAD branch. */
  trunks: Map<string, string>;
}

export const NO_CONTEXT: PushContext = { config: new Map(), refs: new Map(), trunks: new Map() };

export interface PushTarget {
  remote: string;
  /** Empty for a deletion. */
  source: string;
  /** A branch's short name, or another ref in full; absent where it cannot be told. */
  destination?: string;
  force: boolean;
  trunk: boolean;
}

export interface PushFinding extends Finding {
  targets: PushTarget[];
}

const USUAL_TRUNKS = ['main', 'master'];
const CURRENT_BRANCH =
  /[$`]\(?git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`]|^@(?=:|$)/g;
const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, '');

/** One finding for each kind of thing that a `git push` does. */
export function findPushes(args: Arguments, context: PushContext): PushFinding[] {
  if (args.has('n', 'dry-run') || args.operands[0] === '.') return [];
  const groups = new Map<string, PushFinding>();
  for (const target of pushTargets(args, context)) {
    const kind = kindOf(target);
    const key = `${kind} ${target.trunk}`;
    const finding = groups.get(key) ?? { kind, summary: '', targets: [] };
    finding.targets.push(target);
    groups.set(key, { ...finding, ...(kind === 'push.force' && target.trunk && { trunk: true }) });
  }
  return [...groups.values()].map((finding) => ({ ...finding, summary: summarise(finding) }));
}

function kindOf({ source, force, trunk }: PushTarget): Finding['kind'] {
  if (source === '') return trunk ? 'push.force' : 'branch.delete';
  if (force) return 'push.force';
  return trunk ? 'push.trunk' : 'push';
}

function summarise({ kind, targets }: PushFinding): string {
  const names = targets.map(({ remote, destination }) => (destination ? `${remote}/${destination}` : remote));
  if (targets.every(({ source }) => source === '')) return `Delete ${names.join(', ')}`;
  return `${kind === 'push.force' ? 'Force-push' : 'Push'} to ${names.join(', ')}`;
}

function pushTargets(args: Arguments, context: PushContext): PushTarget[] {
  const { branch, config, trunks } = context;
  const remote =
    args.operands[0] ??
    args.value('repo') ??
    config.get(`branch.${branch}.pushremote`) ??
    config.get('remote.pushdefault') ??
    config.get(`branch.${branch}.remote`) ??
    'origin';
  const trunk = trunks.get(remote);
  const forceAll = args.has('f', 'force', 'force-with-lease', 'mirror');
  return refspecsOf(args, remote, context).flatMap((refspec) => {
    const force = forceAll || refspec.startsWith('+');
    const plain = refspec.replace(/^\+/, '').replace(CURRENT_BRANCH, 'HEAD');
    return expand(args.has('d', 'delete') ? `:${plain}` : plain, context).map(([source, ref]) => {
      const destination = ref === 'HEAD' ? branch : shortName(ref);
      const onTrunk = destination !== undefined && (trunk ? [trunk] : USUAL_TRUNKS).includes(destination);
      return { remote, source: source === 'HEAD' ? (branch ?? source) : source, destination, force, trunk: onTrunk };
    });
  });
}

function refspecsOf(args: Arguments, remote: string, { branch, config }: PushContext): string[] {
  if (args.has('all', 'branches', 'mirror')) return [':'];
  if (args.operands.length > 1) return args.operands.slice(1);
  if (args.has('tags')) return ['refs/tags/*'];
  const mode = config.get('push.default');
  const upstream = (mode === 'upstream' || mode === 'tracking') && config.get(`branch.${branch}.merge`);
  return [config.get(`remote.${remote}.push`) ?? (mode === 'matching' ? ':' : upstream ? `HEAD:${upstream}` : 'HEAD')];
}

function expand(refspec: string, { refs }: PushContext): [source: string, destination: string][] {
  if (refspec !== ':' && !/^refs\/heads\/\*(?::refs\/heads\/\*)?$/.test(refspec)) {
    const [source = '', destination = source] = refspec.split(':');
    return [[shortName(source), destination]];
  }
  const branches = [...refs.keys()].filter((ref) => ref.startsWith('refs/heads/')).map(shortName);
  return branches.length > 0 ? branches.map((name) => [name, name]) : [['*', '*']];
}
