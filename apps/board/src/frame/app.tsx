import './frame.css';
import { type ReactNode, useEffect } from 'react';
import { AgentPage } from '../agent/agent-page.tsx';
import { isReporter, needsPerson } from '../fleet/arrange.ts';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { LeadPage } from '../lead/lead-page.tsx';
import { leadsOf } from '../lead/leads.ts';
import { queryClient, useFleet } from '../server/queries.ts';
import { useToken } from '../server/session.ts';
import { Header } from './header.tsx';
import { usePlace } from './place.ts';
import { SignInPage } from './sign-in-page.tsx';
import { TimeSlider } from './time-slider.tsx';

function Board(): ReactNode {
  const { place } = usePlace();
  const fleet = useFleet();
  const agents = fleet.data?.agents ?? [];
  const leads = leadsOf(agents);
  const waiting = agents.filter(needsPerson).length;

  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Muster` : 'Muster';
  }, [waiting]);
  // Another token may be of another workspace.
  useEffect(() => () => queryClient.clear(), []);

  return (
    <>
      <Header fleet={fleet} firstLead={leads[0]?.instanceId} />
      <main>
        {place.agent ? (
          <AgentPage key={place.agent} instanceId={place.agent} />
        ) : place.lead ? (
          <LeadPage key={place.lead} leadId={place.lead} leads={leads} />
        ) : (
          <FleetPage />
        )}
      </main>
      {fleet.data && (place.at || agents.some(isReporter)) && (
        <TimeSlider since={fleet.data.since} now={fleet.data.asOf} />
      )}
    </>
  );
}

export function App(): ReactNode {
  const token = useToken();
  return token ? <Board key={token} /> : <SignInPage />;
}
