import { constants, type NodeGCPerformanceDetail, type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const SOFT_LIMIT_BYTES = 280_000_000;
const GROWTH_PERCENT = { least: 25, most: 150 };

const allowGrowth = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${Math.round(percent)}`);

const isFullCollection = (entry: PerformanceEntry & { detail?: NodeGCPerformanceDetail }): boolean =>
  entry.detail?.kind === constants.NODE_PERFORMANCE_GC_MAJOR;

/**
 * On a machine with much memory, V8 lets the heap reach four times what is alive before it collects. Node's own
 * option is a hard limit, which would end a process that needs more; this only makes it collect sooner.
 */
export function restrainHeapGrowth(): void {
  allowGrowth(GROWTH_PERCENT.most);
  new PerformanceObserver((list) => {
    if (!list.getEntries().some(isFullCollection)) return;
    const room = 100 * (SOFT_LIMIT_BYTES / getHeapStatistics().used_heap_size - 1);
    allowGrowth(Math.min(GROWTH_PERCENT.most, Math.max(GROWTH_PERCENT.least, room)));
  }).observe({ type: 'gc' });
}
