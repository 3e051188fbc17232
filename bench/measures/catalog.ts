import type { Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { measureBacklog, measureRules } from './backlog.ts';
import { measureAgentPage, measureBoard } from './board.ts';
import { measureCapacity, measureMemory } from './capacity.ts';
import { measureContext } from './context.ts';
import { measureFairness } from './fairness.ts';
import { measureBatches, measureIngest, measureMix } from './ingest.ts';
import { measureLogBytes } from './log-bytes.ts';
import { measureLongPast } from './long-past.ts';
import { measureMessages, measureOutputs } from './outputs.ts';
import { measurePast } from './past.ts';
import { measureRebuild } from './rebuild.ts';
import { measureHookCost, measureProbeCost } from './reporting.ts';
import { measureHistory, measureStatus } from './status.ts';
import { measureStreaming } from './streaming.ts';
import { measureVisibility } from './visibility.ts';
import { measureWaits } from './waits.ts';
import { measureWarnings } from './warnings.ts';
import { measureDigest, measureWorkPage } from './work.ts';

export interface Measure {
  run(stage: Stage): Promise<Outcome>;
  /** The table of docs/performance.md that shows it. */
  section: 'speed' | 'growth' | 'context' | 'capacity' | 'reporting' | 'streaming';
  /** Takes minutes, so it runs only when named. */
  long?: true;
}

export const MEASURES: Record<string, Measure> = {
  ingest: { run: measureIngest, section: 'speed' },
  batches: { run: measureBatches, section: 'speed' },
  mix: { run: measureMix, section: 'speed' },
  rebuild: { run: measureRebuild, section: 'speed' },
  visibility: { run: measureVisibility, section: 'speed' },
  status: { run: measureStatus, section: 'speed' },
  history: { run: measureHistory, section: 'growth' },
  'long-past': { run: measureLongPast, section: 'growth' },
  warnings: { run: measureWarnings, section: 'growth' },
  messages: { run: measureMessages, section: 'growth' },
  waits: { run: measureWaits, section: 'growth' },
  backlog: { run: measureBacklog, section: 'growth' },
  rules: { run: measureRules, section: 'growth' },
  outputs: { run: measureOutputs, section: 'growth' },
  memory: { run: measureMemory, section: 'growth' },
  board: { run: measureBoard, section: 'growth' },
  'agent-page': { run: measureAgentPage, section: 'growth' },
  fairness: { run: measureFairness, section: 'growth' },
  past: { run: measurePast, section: 'growth', long: true },
  'log-bytes': { run: measureLogBytes, section: 'growth' },
  work: { run: measureWorkPage, section: 'growth' },
  digest: { run: measureDigest, section: 'growth' },
  context: { run: measureContext, section: 'context' },
  hook: { run: measureHookCost, section: 'reporting' },
  probe: { run: measureProbeCost, section: 'reporting' },
  capacity: { run: measureCapacity, section: 'capacity', long: true },
  streaming: { run: measureStreaming, section: 'streaming', long: true },
};
