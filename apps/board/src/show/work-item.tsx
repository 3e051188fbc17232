import type { WorkItemView } from '@muster/payload';
import type { ReactNode } from 'react';
import { uncounted } from './amounts.ts';

/** The address comes from an agent, so only http and https become a link. */
function webLink(url: string): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.href : undefined;
}

/** Hooks report `#218` with no address. In a GitHub checkout that key is an issue of its repository. */
function issueAddress(key: string, githubRepo: string | undefined): string {
  const issue = githubRepo && /^([\w.-]+\/[\w.-]+)#(\d+)$/.exec(key.startsWith('#') ? githubRepo + key : key);
  return issue ? `https://github.com/${issue[1]}/issues/${issue[2]}` : '';
}

export function WorkItem({ item, githubRepo }: { item: WorkItemView; githubRepo?: string }): ReactNode {
  const link = webLink(item.url ?? issueAddress(item.key, githubRepo));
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
