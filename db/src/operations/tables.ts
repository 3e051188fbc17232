import type { Generated } from 'kysely';

export type RebuildState = 'running' | 'done' | 'failed' | 'cancelled';

export interface OperationsTables {
  rebuilds: {
    workspace_id: number;
    generation: number;
    id: string;
    fold_version: number;
    state: Generated<RebuildState>;
    done: Generated<number>;
    error: string | null;
    started_at: Generated<Date>;
    ended_at: Date | null;
    holder: string | null;
    held_until: Generated<Date>;
  };
}

/** The tables that hold a generation's rows. */
export const VIEW_TABLES = ['summaries', 'sections', 'facts', 'fold_failures'] as const;
