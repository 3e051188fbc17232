import type { Happening } from './clients/index.ts';

/** A fault put between the world and the built hook, so that Muster acts as it would with that bug. */
export interface Plant {
  /** What the hook takes to have happened; nothing, if it misses it. */
  mishear?(happening: Happening): Happening | undefined;
  /** A shell script that the hook runs in place of git. `$REAL_GIT` is the real one. */
  git?: string;
  /** The id under which the hook knows a conversation that began in `folder`. */
  sessionId?(folder: string): string;
}

interface KnownPlant extends Plant {
  /** A few steps in which the bug matters, and the kind of false statement that they must give. */
  steps: string;
  reportedAs: string;
}

/** The simulator must report each of these. */
export const PLANTS: Record<string, KnownPlant> = {
  // Calls a tree clean that has only new files.
  'no-untracked': {
    steps: 'ann open claude-code shop; ann take #11 fix; ann write shop coupon.js',
    reportedAs: 'file.missing',
    git: `for word; do shift; case $word in --untracked-files*|-uall|-unormal) word=-uno;; esac; set -- "$@" "$word"; done
      exec "$REAL_GIT" "$@"`,
  },

  // Takes any reference in a prompt for a request.
  'greedy-items': {
    steps: 'ann open codex shop; ann follow-up style',
    reportedAs: 'item',
    mishear: (happening) => {
      const key = happening.kind === 'prompted' && /#\d+/.exec(happening.text)?.[0];
      return key ? { kind: 'prompted', text: `Fix ${key}` } : happening;
    },
  },

  // Overlooks a call that pushes.
  'missed-pushes': {
    steps: 'ann open gemini shop; ann take #11 fix; ann write shop cart.js; ann commit shop; ann push-by-script shop',
    reportedAs: 'act.missing',
    mishear: (happening) =>
      'tool' in happening && happening.tool.kind === 'shell' && /push|ship/.test(happening.tool.command)
        ? undefined
        : happening,
  },

  // Leaves a run open after its turn.
  'endless-turns': {
    steps: 'ann open opencode shop; ann take #11 fix; ann answer',
    reportedAs: 'activity',
    mishear: (happening) => (happening.kind === 'answered' ? undefined : happening),
  },

  // Takes all the conversations of a folder for one.
  'one-conversation': {
    steps: 'ann open qwen shop; bob open qwen shop',
    reportedAs: 'roster',
    sessionId: (folder) => `all-of-${folder}`,
  },
};
