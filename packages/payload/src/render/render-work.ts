import type { Sections, WorkItem, WorkSection, WorkStatus } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { Shape } from '../replies/rungs.ts';
import type { EntryFields, PastItemView, WorkItemView } from '../replies/status.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';

const BUCKETS: WorkStatus[] = [
  'queued',
  'running',
  'unfinished',
  'done',
  'failed',
  'blocked',
  'needs_human',
  'cancelled',
];

export function viewWorkItem(item: WorkItem, { prose, particulars }: Shape): WorkItemView {
  return {
    key: item.key,
    repo: particulars ? item.repo : undefined,
    title: clip(item.title, prose),
    source: item.source,
    since: item.status === 'running' ? wholeSeconds(item.since) : undefined,
    outcome: item.status === 'running' ? undefined : item.status,
    url: particulars ? item.url : undefined,
  };
}

function viewBuckets(buckets: WorkSection['buckets']): WorkSection['buckets'] {
  const shown: WorkSection['buckets'] = {};
  for (const status of BUCKETS) if (buckets[status]) shown[status] = buckets[status];
  return shown;
}

export function renderWork({ work }: Sections, shape: Shape): EntryFields {
  const items = work.recent.slice(0, shape.work).map(
    (item): PastItemView => ({
      key: item.key,
      repo: item.repo,
      title: clip(item.title, shape.prose),
      status: item.status,
      at: wholeSeconds(item.at),
      outcome: item.status === 'queued' || item.status === 'running' ? undefined : item.status,
      runId: item.runId,
      detail: clip(item.detail, shape.prose),
    }),
  );
  return {
    workItem: work.current ? viewWorkItem(work.current, shape) : null,
    lastWorkItem: !work.current && work.last ? viewWorkItem(work.last, shape) : undefined,
    buckets: viewBuckets(work.buckets),
    workCount: work.count,
    work: listed(items),
    workOmitted: omitted(items, work.count),
  };
}
