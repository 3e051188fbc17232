import type { Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { measureBatches, measureIngest } from './ingest.ts';
import { measureHistory, measureStatus } from './status.ts';
import { measureVisibility } from './visibility.ts';

export interface Measure {
  run(stage: Stage): Promise<Outcome>;
  /** The table of docs/performance.md that shows it. */
  section: 'speed' | 'context' | 'capacity' | 'reporting' | 'streaming';
  /** Takes minutes, so it runs only when named. */
  long?: true;
}

export const MEASURES: Record<string, Measure> = {
  ingest: { run: measureIngest, section: 'speed' },
  batches: { run: measureBatches, section: 'speed' },
  visibility: { run: measureVisibility, section: 'speed' },
  status: { run: measureStatus, section: 'speed' },
  history: { run: measureHistory, section: 'speed' },
};
