import type { ActKind } from '@muster/domain';

/** An act as one program's arguments show it. */
export interface Finding {
  kind: ActKind;
  /** What was attempted, worded so that it is true whatever came of it. */
  summary: string;
  /** A force-push or a deletion aimed at the trunk. */
  trunk?: boolean;
  /** For a kind that is not irreversible by itself. */
  irreversible?: boolean;
  /** Where the command names them. */
  repo?: string;
  ref?: string;
  number?: number;
  url?: string;
  /** Why there is no telling whether a push goes to the trunk. */
  untold?: string;
  /** The program pushes through git, whose log may say better what moved. */
  byGit?: boolean;
  /** The program exits 0 even where the act has not happened. */
  unprovenByExit?: boolean;
  /** How the entry begins that it leaves in the reflog of HEAD. */
  loggedAs?: string;
}

export const phrase = (...words: (string | undefined)[]): string => words.filter(Boolean).join(' ');
