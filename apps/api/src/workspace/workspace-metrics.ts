import { Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';

/** A registry a workspace, because an ops token may see only its own. */
export class WorkspaceMetrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  readonly appended = new Counter({
    name: 'muster_events_appended_total',
    help: 'Events that this process appended.',
    registers: this.registers,
  });
  readonly appendSeconds = new Histogram({
    name: 'muster_append_duration_seconds',
    help: 'From a validated request to its commit.',
    buckets: exponentialBuckets(0.001, 2.5, 10),
    registers: this.registers,
  });
  readonly replyBytes = new Histogram({
    name: 'muster_tool_reply_bytes',
    help: 'The size of tool results.',
    labelNames: ['tool'],
    buckets: [500, 1000, 2000, 4000, 8000, 12_000, 16_000, 20_000, 24_000],
    registers: this.registers,
  });
  readonly capHits = new Counter({
    name: 'muster_tool_cap_hits_total',
    help: 'Results that the last guard had to cut. Any is a bug.',
    registers: this.registers,
  });
  readonly lagEvents = this.gauge('muster_projection_lag_events', 'Events not yet projected.');
  readonly lagSeconds = this.gauge('muster_projection_lag_seconds', 'The age of the oldest event not yet projected.');
  readonly foldFailures = this.gauge('muster_fold_failures', 'Events that the live generation could not fold.');

  private gauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: this.registers });
  }
}
