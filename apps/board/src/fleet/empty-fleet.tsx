import type { ReactNode } from 'react';
import type { FleetAgent } from '#replies';
import { CommandLine } from '../show/command-line.tsx';

const WAYS = [
  ['A coding client', 'Run this once, then start a new conversation in any checkout.', 'muster connect'],
  ['Any other command', 'Wrap it, and Muster reports its run and the files it changes.', 'muster run -- npm test'],
  ['Just looking', 'See a made-up team, on a server of its own.', 'muster demo --keep'],
] as const;

export function EmptyFleet({ leads, past }: { leads: FleetAgent[]; past: boolean }): ReactNode {
  if (past) return <h1 className="empty">No agent had reported yet</h1>;
  return (
    <div className="empty">
      <img src="icon.svg" alt="" />
      <h1>Connect your first agent</h1>
      <p className="muted">
        It appears here as soon as it reports. Registered so far:{' '}
        <bdi>{leads.map(({ name }) => name).join(', ') || 'nobody'}</bdi>.
      </p>
      <div className="ways">
        {WAYS.map(([title, how, command]) => (
          <section key={title} className="card panel">
            <h2>{title}</h2>
            <p className="muted">{how}</p>
            <CommandLine>{command}</CommandLine>
          </section>
        ))}
      </div>
    </div>
  );
}
