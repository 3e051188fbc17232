import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientNamed } from '@muster/pilot';
import { beforeAll } from 'vitest';
import { runHook } from '../../../../packages/pilot/src/hook/run-hook.ts';
import { seatOfSession } from '../../../../packages/pilot/src/state/origins.ts';
import { type Repository, scratchRepository, type TestMuster } from '../support/index.ts';
import { startWithCli } from '../support/with-cli.ts';

export const CLIENTS = ['claude-code', 'codex'];

interface Options {
  repo?: Repository;
  env?: NodeJS.ProcessEnv;
}

/** One server for the test file, and conversations that play a client's part against it, on real git. */
export function hookedServer(start = startWithCli) {
  let muster: TestMuster;
  let count = 0;
  beforeAll(async () => {
    muster = await start();
    return () => muster.stop();
  });
  const repository = (name = `shop${++count}`) => scratchRepository(name, muster.home);
  return {
    muster: () => muster,
    repository,
    converse: (client = 'claude-code', { repo = repository(), env = {} }: Options = {}) =>
      converse(muster, client, repo, env),
  };
}

function converse(muster: TestMuster, client: string, repo: Repository, env: NodeJS.ProcessEnv) {
  const session_id = randomUUID();
  const transcript_path = join(muster.home, `${session_id}.jsonl`);
  const transcribe = (...entries: object[]) =>
    appendFileSync(transcript_path, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  let turn = {};

  const payload = (hook_event_name: string, fields = {}) =>
    JSON.stringify({ session_id, transcript_path, cwd: repo.dir, ...turn, hook_event_name, ...fields });

  /** Gives the hook's parsed reply. It runs in this process, which is many times quicker. */
  async function hook(name: string, fields = {}, scope = 'user') {
    let reply = '';
    const print = (text: string) => (reply = text);
    // A busy test machine gets more time for git than a real hook has.
    const startedAt = Date.now() + 10_000;
    await runHook({
      client: clientNamed(client),
      input: payload(name, fields),
      dataDir: muster.dataDir,
      scope,
      env,
      startedAt,
      print,
    });
    return JSON.parse(reply || '{}');
  }

  function prompt(text: string) {
    turn = { [client === 'codex' ? 'turn_id' : 'prompt_id']: randomUUID() };
    return hook('UserPromptSubmit', { prompt: text });
  }

  const call = (command: string) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() });

  /** Reports a command's end as the client would. */
  function finish(begun: ReturnType<typeof call>, exitCode = 0, output = '') {
    if (client === 'codex') {
      transcribe({ payload: { type: 'item_completed', item: { id: begun.tool_use_id, exit_code: exitCode } } });
      return hook('PostToolUse', { ...begun, tool_response: output });
    }
    return exitCode === 0
      ? hook('PostToolUse', { ...begun, tool_response: { stdout: output, stderr: '', interrupted: false } })
      : hook('PostToolUseFailure', { ...begun, error: `Exit code ${exitCode}\n${output}` });
  }

  /** Really runs the command, unless `pretend` gives its result. */
  async function shell(command: string, pretend?: { status: number; stdout?: string }) {
    const begun = call(command);
    await hook('PreToolUse', begun);
    const options = { cwd: repo.dir, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: muster.home } };
    const { status, stdout } = pretend ?? spawnSync('sh', ['-c', `exec 2>&1\n${command}`], options);
    return finish(begun, status, stdout);
  }

  const id = () => seatOfSession(muster.dataDir, session_id)?.agent.instanceId;
  return {
    repo,
    id,
    payload,
    hook,
    prompt,
    call,
    finish,
    shell,
    transcribe,
    stop: (answer = 'Done.', fields = {}) => hook('Stop', { last_assistant_message: answer, ...fields }),
    see: () => muster.lead.see(id()),
    order: (tool: string, args = {}) => muster.lead.tool(tool, { instanceId: id(), ...args }),
    configure: (config: object) => muster.http('PATCH', `/v1/instances/${id()}`, { config }),
    /** The data of this agent's events of one type. */
    async sent(type: string) {
      const { body } = await muster.http('GET', `/v1/events?limit=1000&instanceId=${id()}`);
      return body.events.filter((event) => event.type === type).map((event) => event.data);
    },
  };
}
