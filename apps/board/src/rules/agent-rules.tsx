import type { ReactNode } from 'react';
import { useView } from '../server/views.ts';
import { Card } from '../show/card.tsx';
import { RuleList } from './rule-list.tsx';

/** Only those that someone has set. */
export function AgentRules({ instanceId }: { instanceId: string }): ReactNode {
  const rules = useView('rules', { instanceId }).data?.settings.filter(({ source }) => source.kind !== 'default');
  if (!rules?.length) return null;
  return (
    <Card title="Rules">
      <RuleList rules={rules} />
    </Card>
  );
}
