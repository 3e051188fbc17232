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

/** The simulator must report each of these. */
export const PLANTS: Record<string, Plant> = {
  // Calls a tree clean that has only new files.
  'no-untracked': {
    git: `for word; do shift; case $word in --untracked-files*|-uall|-unormal) word=-uno;; esac; set -- "$@" "$word"; done
      exec "$REAL_GIT" "$@"`,
  },

  // Takes any reference in a prompt for a request.
  'greedy-items': {
    mishear: (happening) => {
      const key = happening.kind === 'prompted' && /#\d+/.exec(happening.text)?.[0];
      return key ? { kind: 'prompted', text: `Fix ${key}` } : happening;
    },
  },

  // Overlooks a call that pushes.
  'missed-pushes': {
    mishear: (happening) =>
      'tool' in happening && happening.tool.kind === 'shell' && /push|ship/.test(happening.tool.command)
        ? undefined
        : happening,
  },

  // Leaves a run open after its turn.
  'endless-turns': { mishear: (happening) => (happening.kind === 'answered' ? undefined : happening) },

  // Takes all the conversations of a folder for one.
  'one-conversation': { sessionId: (folder) => `all-of-${folder}` },
};
