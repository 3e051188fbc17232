import { request } from './request.ts';
import { currentSession, type Session, setSession } from './session.ts';

async function revoke(session: Session | undefined): Promise<void> {
  if (session?.id) await request(`tokens/${session.id}`, { method: 'DELETE', token: session.token });
}

/** Redeems the ticket that `muster board` put in the address. A browser keeps one token, so the earlier is revoked. */
export async function signInFromLink(): Promise<void> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  if (ticket === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  const earlier = currentSession();
  try {
    setSession(await request<Session>('board/sessions', { method: 'POST', body: { ticket }, token: '' }));
    await revoke(earlier);
  } catch (error) {
    if (!currentSession()) setSession(undefined, (error as Error).message);
  }
}

export async function signInWithToken(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new Error('That is no token. An ops token begins with mst_ops_.');
  const { kind } = await request<{ kind: string }>('whoami', { token });
  if (kind !== 'ops') throw new Error(`That token is of kind ${kind}. The board needs an ops token.`);
  setSession({ token });
}

export async function signOut(): Promise<void> {
  const session = currentSession();
  const failure = await revoke(session).then(
    () => undefined,
    () => `Signed out here, but the token was not revoked. Run \`muster token revoke ${session?.id}\`.`,
  );
  setSession(undefined, failure);
}
