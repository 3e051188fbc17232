import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { FLEET, usePlace } from '../place/place.ts';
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
  useKeys({ f: () => go(FLEET), l: () => go(leadView) });
  return (
    <header className="top">
      <div className="bar">
        <span className="brand">
          <img src="icon.svg" alt="" />
          Muster
          {workspace && <bdi className="workspace">{workspace}</bdi>}
        </span>
        <nav aria-label="Pages">
          <Link href={linkTo(FLEET)} aria-current={place.lead ? undefined : 'page'}>
            Fleet
          </Link>
          {leadView.lead && (
            <Link href={linkTo(leadView)} aria-current={place.lead ? 'page' : undefined}>
              What the Lead sees
            </Link>
          )}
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
