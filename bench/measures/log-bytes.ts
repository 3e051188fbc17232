import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Muster, PROGRAM } from '../harness/muster.ts';
import type { Outcome } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { Fleet } from '../workload/fleet.ts';

/** Every hundred and first snapshot is sent whole, so this many edits pay for one. */
const EDITS = 101;

/** The mean bytes that the log stores for one edit, which the real hooks report from a tree with so many dirty files. */
async function bytesForEdit(stage: Stage, dirtyFiles: number): Promise<number> {
  const muster = await Muster.start(stage, `${dirtyFiles} dirty files`, new Fleet(0));
  const [home, cwd] = [stage.folder(), stage.folder()];
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    MUSTER_DATA_DIR: home,
    MUSTER_URL: `http://127.0.0.1:${muster.server.port}`,
    MUSTER_TOKEN: muster.access.opsToken,
  };
  const hook = (payload: object): unknown =>
    execFileSync(process.execPath, [PROGRAM, 'hook', 'claude-code'], {
      cwd,
      env,
      input: JSON.stringify({ session_id: 'bench', cwd, ...payload }),
    });
  function edit(number: number): void {
    const file = join(cwd, `file-${number % dirtyFiles}.ts`);
    const call = { tool_name: 'Write', tool_use_id: `edit-${number}`, tool_input: { file_path: file } };
    hook({ hook_event_name: 'PreToolUse', ...call });
    writeFileSync(file, `export const edit = ${number};\n`);
    hook({ hook_event_name: 'PostToolUse', ...call, tool_response: {} });
  }

  execFileSync('git', ['init', '--quiet'], { cwd, env });
  for (let file = 0; file < dirtyFiles; file++) writeFileSync(join(cwd, `file-${file}.ts`), `// ${file}\n`);
  hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Tidy the cart' });
  const { head } = await muster.progress();
  const edits = stage.size(EDITS, 5);
  for (let number = 0; number < edits; number++) edit(number);
  const { rows } = await (await stage.connect(muster.databaseUrl)).query(
    `select count(*) filter (where type = 'tree.observed')::int as snapshots, sum(pg_column_size(data))::int as bytes
     from events where position > $1`,
    [head],
  );
  assert(rows[0].snapshots >= edits, 'An edit was not reported.');
  return rows[0].bytes / edits;
}

export async function measureLogBytes(stage: Stage): Promise<Outcome> {
  const [large, small] = [await bytesForEdit(stage, 1500), await bytesForEdit(stage, 10)];
  const measure = 'The log of one edit among 1,500 dirty files';
  const baseline = { label: 'among 10', values: [small] };
  return { rows: [{ measure, unit: 'bytes', muster: [large], baseline, target: { atMost: 2 } }] };
}
