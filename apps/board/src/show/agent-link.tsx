import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { FLEET, usePlace } from '../place/place.ts';

export function AgentLink({ agent: { instanceId, name } }: { agent: { instanceId: string; name: string } }): ReactNode {
  const { linkTo } = usePlace();
  return (
    <Link href={linkTo({ ...FLEET, agent: instanceId })}>
      <bdi>{name}</bdi>
    </Link>
  );
}
