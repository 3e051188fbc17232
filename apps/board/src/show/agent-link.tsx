import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { FLEET, usePlace } from '../place/place.ts';

interface Named {
  instanceId: string;
  name: string;
}

export function AgentLink({ agent: { instanceId, name } }: { agent: Named }): ReactNode {
  const { linkTo } = usePlace();
  return (
    <Link href={linkTo({ ...FLEET, agent: instanceId })}>
      <bdi>{name}</bdi>
    </Link>
  );
}

export function AgentLinks({ agents }: { agents: Named[] }): ReactNode {
  return agents.map((agent, index) => (
    <Fragment key={agent.instanceId}>
      {index > 0 && ', '}
      <AgentLink agent={agent} />
    </Fragment>
  ));
}
