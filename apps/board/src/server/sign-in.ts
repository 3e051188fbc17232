import { request, type ServerError } from './request.ts';
import { currentSession, type Session, setSession } from './session.ts';

const LINK_SPENT = 'This sign-in link was used already or has expired. Run `muster board` for another.';

/** Says what to do where the token may still be good. */
async function revoke(session: Session | undefined): Promise<string | undefined> {
  if (!session?.id) return undefined;
  return request(`tokens/${session.id}`, { method: 'DELETE', token: session.token }).then(
    () => undefined,
    ({ code }: ServerError) =>
      code === 'unauthorized'
        ? undefined
        : `Signed out here, but the token was not revoked. Run \`muster token revoke ${session.id}\`.`,
  );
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
    const { code, message } = error as ServerError;
    const cause = code === 'unauthorized' ? LINK_SPENT : message;
    setSession(earlier, earlier ? `${cause} This is still the workspace that you were signed in to before.` : cause);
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
  if (!session) return;
  setSession(undefined);
  const failure = await revoke(session);
  if (failure && !currentSession()) setSession(undefined, failure);
}
