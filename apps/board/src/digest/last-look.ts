import { useEffect, useSyncExternalStore } from 'react';
import { announceChange, onStorageChange } from '../server/storage.ts';
import { useWorkspaceName } from '../server/views.ts';

/** A shorter absence is a glance at another window. */
const AWAY_MS = 10 * 60_000;

/** By the server's clock. It is the browser's own memory, and no part of the log. */
interface Looks {
  seenAt?: string;
  /** When the owner last looked before the present visit. */
  leftAt?: string;
  dismissed?: boolean;
}

const read = (slot: string): Looks => JSON.parse(localStorage.getItem(slot) ?? '{}');

function write(slot: string, looks: Looks): void {
  localStorage.setItem(slot, JSON.stringify(looks));
  announceChange();
}

function useSlot(): string | undefined {
  const workspace = useWorkspaceName();
  return workspace && `muster.looked ${workspace}`;
}

/** Notes that the owner sees the board as of `now`. A hidden tab is not looked at. */
export function useLooking(now: string | undefined): void {
  const slot = useSlot();
  useEffect(() => {
    if (!slot || !now || document.hidden) return;
    const looks = read(slot);
    const wasAway = Date.parse(now) - Date.parse(looks.seenAt ?? now) >= AWAY_MS;
    write(slot, wasAway ? { seenAt: now, leftAt: looks.seenAt } : { ...looks, seenAt: now });
  }, [slot, now]);
}

export function useLastLook(): { leftAt?: string; dismissed?: boolean; dismiss(): void } {
  const slot = useSlot() ?? '';
  return {
    leftAt: useSyncExternalStore(onStorageChange, () => read(slot).leftAt),
    dismissed: useSyncExternalStore(onStorageChange, () => read(slot).dismissed),
    dismiss: () => write(slot, { ...read(slot), dismissed: true }),
  };
}
