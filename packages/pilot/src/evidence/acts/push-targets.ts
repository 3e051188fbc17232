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

export const MOST_REFSPECS = 200;
const USUAL_TRUNKS = ['main', 'master'];
const CURRENT_BRANCH =
  /[$`]\(?git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`]|^@(?=:|$)/g;
const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, '');

/** A remote's HEAD goes stale when its trunk is renamed, so the usual names always count. */
export const isTrunk = (branch: string | undefined, remoteHead?: string): boolean =>
  branch !== undefined && (branch === remoteHead || USUAL_TRUNKS.includes(branch));

/** One finding for each kind of thing that a `git push` does. */
export function describePush(targets: PushTarget[]): Finding[] {
  const groups = new Map<string, Finding & { names: string[] }>();
  for (const target of targets) {
    const { remote, source, destination, force, trunk } = target;
    const kind = pushKind(target);
    const summary = source === '' ? 'Delete' : force ? 'Force-push to' : 'Push to';
    const group = groups.get(summary + trunk) ?? { kind, summary, names: [] };
    group.ref = group.names.length === 0 ? destination : undefined;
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
    const whole = args.has('d', 'delete') ? `:${plain}` : withDestination(plain, remote, context);
    return expand(whole, context).map(([source, ref]) => {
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

function refspecsOf(args: Arguments, remote: string, context: PushContext): string[] {
  const { branch, config } = context;
  if (args.has('all', 'branches', 'mirror')) return [':'];
  if (args.operands.length > 1) return args.operands.slice(1, MOST_REFSPECS + 1).filter((word) => word !== 'tag');
  if (args.has('tags')) return ['refs/tags/*'];
  const mode = config.get('push.default');
  const upstream = pushesToUpstream(context) && config.get(`branch.${branch}.merge`);
  const configured = config.get(`remote.${remote}.push`)?.split('\n');
  return configured ?? [mode === 'matching' ? ':' : upstream ? `HEAD:${upstream}` : 'HEAD'];
}

export const pushesToUpstream = ({ config }: PushContext): boolean =>
  ['upstream', 'tracking'].includes(config.get('push.default') ?? '');

/** A branch that is named alone goes where the settings send it, which need not be to its own name. */
function withDestination(refspec: string, remote: string, context: PushContext): string {
  const { config } = context;
  if (refspec === 'HEAD' || /[:*]/.test(refspec)) return refspec;
  const name = shortName(refspec);
  const rules = config.get(`remote.${remote}.push`)?.split('\n') ?? [];
  const mapped = rules.flatMap((rule) => {
    const [from = '', to] = rule.replace(/^\+/, '').split(':');
    return to && [name, '*'].includes(shortName(from)) ? to.replace('*', name) : [];
  });
  const destination = mapped[0] ?? (pushesToUpstream(context) ? config.get(`branch.${name}.merge`) : undefined);
  return destination ? `${name}:${destination}` : refspec;
}

function expand(refspec: string, { refs }: PushContext): [source: string, destination: string][] {
  if (refspec !== ':' && !/^refs\/heads\/\*(?::refs\/heads\/\*)?$/.test(refspec)) {
    const [source = '', destination = source] = refspec.split(':');
    return [[shortName(source), destination]];
  }
  const branches = [...refs.keys()].filter((ref) => ref.startsWith('refs/heads/')).map(shortName);
  return branches.length > 0 ? branches.map((name) => [name, name]) : [['*', '*']];
}
