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
  /** The line does not name the destination: it follows from HEAD or from a variable. */
  inferred: boolean;
  force: boolean;
  trunk: boolean;
}

const USUAL_TRUNKS = ['main', 'master'];
const CURRENT_BRANCH =
  /[$`]\(?git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`]|^@(?=:|$)/g;
const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, '');

export const isTrunk = (branch: string | undefined, remoteHead?: string): boolean =>
  (remoteHead ? [remoteHead] : USUAL_TRUNKS).includes(branch ?? '');

/** One finding for each kind of thing that a `git push` does. */
export function describePush(targets: PushTarget[]): Finding[] {
  const groups = new Map<string, Finding & { names: string[] }>();
  for (const target of targets) {
    const { remote, source, destination, force, trunk } = target;
    const kind = pushKind(target);
    const summary = source === '' ? 'Delete' : force ? 'Force-push to' : 'Push to';
    const group = groups.get(summary + trunk) ?? { kind, summary, names: [] };
    group.names.push(destination ? `${remote}/${destination}` : remote);
    groups.set(summary + trunk, { ...group, ...(kind === 'push.force' && trunk && { trunk }) });
  }
  return [...groups.values()].map(({ names, ...act }) => ({ ...act, summary: `${act.summary} ${names.join(', ')}` }));
}

/** Deleting a remote branch is a push as well, and is judged as one. */
function pushKind({ source, force, trunk }: PushTarget): Finding['kind'] {
  if (source === '') return trunk ? 'push.force' : 'push';
  if (force) return 'push.force';
  return trunk ? 'push.trunk' : 'push';
}

export function pushTargets(args: Arguments, context: PushContext): PushTarget[] {
  if (args.has('n', 'dry-run') || args.operands[0] === '.') return [];
  const { branch, config, trunks } = context;
  const remote =
    args.operands[0] ??
    args.value('repo') ??
    config.get(`branch.${branch}.pushremote`) ??
    config.get('remote.pushdefault') ??
    config.get(`branch.${branch}.remote`) ??
    'origin';
  const forceAll = args.has('f', 'force', 'force-with-lease', 'mirror');
  return refspecsOf(args, remote, context).flatMap((refspec) => {
    const force = forceAll || refspec.startsWith('+');
    const plain = refspec.replace(/^\+/, '').replace(CURRENT_BRANCH, 'HEAD');
    return expand(args.has('d', 'delete') ? `:${plain}` : plain, context).map(([source, ref]) => {
      const destination = ref === 'HEAD' ? branch : shortName(ref);
      return {
        remote,
        source: source === 'HEAD' ? (branch ?? source) : source,
        destination,
        inferred: /^HEAD$|[$`]/.test(ref),
        force,
        trunk: isTrunk(destination, trunks.get(remote)),
      };
    });
  });
}

function refspecsOf(args: Arguments, remote: string, { branch, config }: PushContext): string[] {
  if (args.has('all', 'branches', 'mirror')) return [':'];
  if (args.operands.length > 1) return args.operands.slice(1).filter((word) => word !== 'tag');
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
