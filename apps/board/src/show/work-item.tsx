import type { WorkItemView } from '@muster/payload';
import type { ReactNode } from 'react';
import { uncounted } from './amounts.ts';

/** The address comes from an agent, so only http and https become a link. */
function webLink({ url = '' }: WorkItemView): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.href : undefined;
}

export function WorkItem({ item }: { item: WorkItemView }): ReactNode {
  const link = webLink(item);
  const key = <bdi>{item.key}</bdi>;
  return (
    <>
      {link ? (
        <a className="work-key" href={link} title={link} target="_blank" rel="noreferrer">
          {key}
        </a>
      ) : (
        <span className="work-key">{key}</span>
      )}{' '}
      <bdi>{uncounted(item.title)}</bdi>
    </>
  );
}
