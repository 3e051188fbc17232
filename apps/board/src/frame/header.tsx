import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DIGEST, FLEET, type Page, type Place, pageOf, RULES, usePlace, WORK } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';
import { signOut } from '../server/sign-in.ts';
import { useWorkspaceName } from '../server/views.ts';
import { Shortcuts } from './shortcuts.tsx';
import { ThemeSwitch } from './theme.tsx';

export type Connection = keyof typeof TONES;

const TONES = { Disconnected: 'red', Connecting: 'gray', Past: 'violet', Stale: 'amber', Live: 'green' };

export function Header({ connection, firstLead }: { connection: Connection; firstLead?: string }): ReactNode {
  const { place, linkTo, go } = usePlace();
  const workspace = useWorkspaceName();
  const leadView = { ...FLEET, lead: place.lead ?? firstLead };
  const links: [name: string, to: Place, ...pages: Page[]][] = [
    ['Fleet', FLEET, 'fleet', 'agent'],
    ['Work', WORK, 'work', 'item'],
    ['Digest', DIGEST, 'digest'],
  ];
  if (leadView.lead) links.push(['Rules', RULES, 'rules'], ['What the Lead sees', leadView, 'lead']);
  useKeys({ f: () => go(FLEET), w: () => go(WORK), d: () => go(DIGEST), l: () => go(leadView) });
  return (
    <header className="top">
      <div className="bar">
        <span className="brand">
          <img src="icon.svg" alt="" />
          Muster
          {workspace && <bdi className="workspace">{workspace}</bdi>}
        </span>
        <nav aria-label="Pages">
          {links.map(([name, to, ...pages]) => (
            <Link key={name} href={linkTo(to)} aria-current={pages.includes(pageOf(place)) ? 'page' : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        <span className="pill connection" data-tone={TONES[connection]} role="status">
          <i className="dot" />
          {connection}
        </span>
        <Shortcuts />
        <ThemeSwitch />
        <button type="button" className="icon" onClick={signOut} aria-label="Sign out" title="Sign out">
          <LogOut />
        </button>
      </div>
    </header>
  );
}
