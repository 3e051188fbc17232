import { useSyncExternalStore } from 'react';
import { announceChange, onStorageChange } from './storage.ts';

/** Not a cookie: a browser sends those to every port of a host, and agents run servers of their own on localhost. */
const KEY = 'muster.session';

export interface Session {
  token: string;
  /** Of a token made for this browser, which signing out revokes. */
  id?: string;
}

/** Why the browser was signed out, or why a link did not sign it in. */
let trouble: string | undefined;

export const currentSession = (): Session | undefined => JSON.parse(localStorage.getItem(KEY) ?? 'null') ?? undefined;

export function setSession(session: Session | undefined, because?: string): void {
  if (session) localStorage.setItem(KEY, JSON.stringify(session));
  else localStorage.removeItem(KEY);
  trouble = because;
  announceChange();
}

export const useToken = (): string | undefined => useSyncExternalStore(onStorageChange, () => currentSession()?.token);

export const useSignInTrouble = (): string | undefined => useSyncExternalStore(onStorageChange, () => trouble);
