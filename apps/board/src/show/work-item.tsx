import type { WorkItemView } from '@muster/payload';
import type { ReactNode } from 'react';
import { uncounted } from './amounts.ts';

/** The address comes from an agent, so only http and https become a link. */
export function WebLink({
  url = '',
  className,
  children,
}: {
  url?: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const { protocol = '', href } = URL.canParse(url) ? new URL(url) : {};
  if (!/^https?:$/.test(protocol)) return <span className={className}>{children}</span>;
  return (
    <a className={className} href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** Hooks report `#218` with no address. In a GitHub checkout that key is an issue of its repository. */
function issueAddress(key: string, githubRepo: string | undefined): string {
  const issue = githubRepo && /^([\w.-]+\/[\w.-]+)#(\d+)$/.exec(key.startsWith('#') ? githubRepo + key : key);
  return issue ? `https://github.com/${issue[1]}/issues/${issue[2]}` : '';
}

export function WorkItem({ item, githubRepo }: { item: WorkItemView; githubRepo?: string }): ReactNode {
  return (
    <>
      <WebLink className="work-key" url={item.url ?? issueAddress(item.key, githubRepo)}>
        <bdi>{item.key}</bdi>
      </WebLink>{' '}
      <bdi>{uncounted(item.title)}</bdi>
    </>
  );
}
