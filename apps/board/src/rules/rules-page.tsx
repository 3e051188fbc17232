import type { ReactNode } from 'react';
import type { FleetAgent } from '#replies';
import { FLEET, usePlace } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';
import { useView } from '../server/views.ts';
import { Card } from '../show/card.tsx';
import { CommandLine } from '../show/command-line.tsx';
import { LeadChoice } from '../show/lead-choice.tsx';
import { Reading } from '../show/reading.tsx';
import { RuleList } from './rule-list.tsx';

/** An id is an agent's own text, and goes into a command that the owner may paste. */
const forShell = (word: string): string => (/^\w[\w.:@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function RulesPage({ leadId, leads }: { leadId: string; leads: FleetAgent[] }): ReactNode {
  const { go } = usePlace();
  useKeys({ Escape: () => go(FLEET) });
  return (
    <div className="lead-page">
      <div className="page-head">
        <div>
          <h1>The team's rules</h1>
          <p className="muted">They hold for everyone below the Lead. An agent's own settings are on its page.</p>
        </div>
        <LeadChoice leadId={leadId} leads={leads} onChoose={(team) => go({ team })} />
      </div>
      <Reading view={useView('rules', { instanceId: leadId })}>
        {({ team }) => (
          <>
            <Card title="In force">
              <RuleList rules={team} />
            </Card>
            <Card title="To change one">
              <p className="muted">
                Running agents hear of a change at their next step. A Lead can add instructions and tighten a rule, but
                never loosen one.
              </p>
              <CommandLine>{`muster config ${forShell(leadId)} --team mergeAuthority=pr`}</CommandLine>
            </Card>
          </>
        )}
      </Reading>
    </div>
  );
}
