import './frame.css';
import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import type { FleetAgent, FleetReply } from '#replies';
import { AgentPage } from '../agent/agent-page.tsx';
import { Arrival } from '../digest/arrival.tsx';
import { DigestPage } from '../digest/digest-page.tsx';
import { useLooking } from '../digest/last-look.ts';
import { isReporter, needsPerson } from '../fleet/arrange.ts';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { LeadPage } from '../lead/lead-page.tsx';
import { leadsOf } from '../lead/leads.ts';
import { pageOf, usePlace } from '../place/place.ts';
import { RulesPage } from '../rules/rules-page.tsx';
import { currentSession, setSession, useSignInTrouble, useToken } from '../server/session.ts';
import { forgetViews } from '../server/stream.ts';
import { queryClient, useView, type Viewed } from '../server/views.ts';
import { Notice } from '../show/notice.tsx';
import { ItemPage } from '../work/item-page.tsx';
import { WorkPage } from '../work/work-page.tsx';
import { type Connection, Header } from './header.tsx';
import { SignInPage } from './sign-in-page.tsx';
import { TimeSlider } from './time-slider.tsx';

function connectionOf({ error, data }: Viewed<FleetReply>, past: boolean): Connection {
  if (error) return 'Disconnected';
  if (!data) return 'Connecting';
  if (past) return 'Past';
  return data.stale ? 'Stale' : 'Live';
}

/** A hidden tab shows only its title, so a count that may be out of date gives way to the reason. */
function titleOf(connection: Connection, waiting: number): string {
  if (connection === 'Disconnected' || connection === 'Stale') return `${connection} · Muster`;
  return waiting > 0 ? `(${waiting}) Muster` : 'Muster';
}

function Content({ leads }: { leads: FleetAgent[] }): ReactNode {
  const { place } = usePlace();
  const { agent = '', lead = '', item = '', repo, team = leads[0]?.instanceId } = place;
  switch (pageOf(place)) {
    case 'agent':
      return <AgentPage key={agent} instanceId={agent} />;
    case 'lead':
      return <LeadPage key={lead} leadId={lead} leads={leads} />;
    case 'work':
      return <WorkPage />;
    case 'item':
      return <ItemPage key={`${item} ${repo}`} item={{ key: item, repo }} />;
    case 'digest':
      return <DigestPage />;
    case 'rules':
      return team && <RulesPage key={team} leadId={team} leads={leads} />;
    case 'fleet':
      return (
        <>
          {!place.at && <Arrival />}
          <FleetPage />
        </>
      );
  }
}

function Board(): ReactNode {
  const { place } = usePlace();
  const trouble = useSignInTrouble();
  const fleet = useView('fleet', {});
  const agents = Object.values(fleet.data?.agents ?? {});
  const leads = leadsOf(agents);
  const title = titleOf(connectionOf(fleet, false), agents.filter(needsPerson).length);
  const hasPast = !['digest', 'rules'].includes(pageOf(place));

  useLooking(fleet.data?.asOf);
  useEffect(() => {
    document.title = title;
    return () => {
      document.title = 'Muster';
    };
  }, [title]);
  useLayoutEffect(
    () => () => {
      queryClient.clear();
      forgetViews();
    },
    [],
  );

  return (
    <>
      <Header connection={connectionOf(fleet, place.at !== undefined)} firstLead={leads[0]?.instanceId} />
      <main>
        {trouble && (
          <Notice tone="amber">
            {trouble}{' '}
            <button type="button" className="more" onClick={() => setSession(currentSession())}>
              Dismiss
            </button>
          </Notice>
        )}
        <Content leads={leads} />
      </main>
      {fleet.data && hasPast && (place.at || agents.some(isReporter) || Boolean(fleet.data.closed?.count)) && (
        <TimeSlider since={fleet.data.since} now={fleet.data.asOf} />
      )}
    </>
  );
}

export function App(): ReactNode {
  const token = useToken();
  return token ? <Board key={token} /> : <SignInPage />;
}
