import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useSignInTrouble } from '../server/session.ts';
import { signInWithToken } from '../server/sign-in.ts';
import { CommandLine } from '../show/command-line.tsx';
import { Notice } from '../show/notice.tsx';

export function SignInPage(): ReactNode {
  const [token, setToken] = useState('');
  const signIn = useMutation({ mutationFn: signInWithToken, gcTime: 0 });
  const because = useSignInTrouble();
  const problem = signIn.error?.message ?? because;
  return (
    <main className="card sign-in">
      <img src="icon.svg" alt="" />
      <h1>Sign in to Muster</h1>
      {problem && <Notice tone="red">{problem}</Notice>}
      <p className="muted">Run this in a terminal:</p>
      <CommandLine>muster board</CommandLine>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate(token.trim());
        }}
      >
        <label>
          Or paste an ops token
          <input
            type="password"
            required
            autoComplete="off"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <button type="submit" className="primary" disabled={signIn.isPending}>
          Sign in
        </button>
      </form>
    </main>
  );
}
