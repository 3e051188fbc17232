import type { UsageView } from '@muster/payload';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { AgentReply } from '#replies';
import { FLEET, usePlace } from '../place/place.ts';
import { AUTHORITIES, counted, spaced, tokensInWords } from '../show/amounts.ts';
import { FactsCard } from '../show/card.tsx';
import { costInFigures } from '../show/cost.tsx';
import { Ago } from '../show/times.tsx';

const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

const used = (usage: UsageView = {}): string => joined(costInFigures(usage), tokensInWords(usage));

export function Facts({ page: { agent, supervisorName, subordinates } }: { page: AgentReply }): ReactNode {
  const { linkTo } = usePlace();
  const { connectivity: link = {}, repo, usage, buckets = {}, supervisorId, instanceId } = agent;
  const facts: [name: string, value: ReactNode][] = [
    [
      'Reports to',
      supervisorId ? (
        <Link key="" href={linkTo({ agent: supervisorId })}>
          {supervisorName ?? supervisorId}
        </Link>
      ) : (
        'Nobody'
      ),
    ],
    [
      'Leads',
      subordinates > 0 && (
        <Link key="" href={linkTo({ ...FLEET, lead: instanceId })}>
          {counted(subordinates, 'agent')}
        </Link>
      ),
    ],
    ['Authority', agent.mergeAuthority && AUTHORITIES[agent.mergeAuthority]],
    ['Checkout', joined(repo?.githubRepo ?? repo?.name, repo?.branch)],
    ['Engine', joined(link.engine, link.version, link.host)],
    ['Last contact', link.lastContactAt ? <Ago key="" time={link.lastContactAt} /> : 'Never'],
    ['Items', joined(...Object.entries(buckets).map(([status, count]) => `${count} ${spaced(status)}`))],
    ['Item known by', agent.workItem?.source === 'declared' ? 'declaration' : agent.workItem?.source],
    ['This run', used(usage?.run)],
    ['All runs', used(usage)],
    ['Id', <code key="">{instanceId}</code>],
  ];
  return <FactsCard title="Details" facts={facts} />;
}
