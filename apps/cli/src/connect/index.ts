import { CLIENTS } from '@muster/pilot';
import { Argument, type Command, Option } from 'commander';
import { eitherOf, withExample } from '../terminal/example.ts';

const NAMES = CLIENTS.map(({ name }) => name);
const TITLES = eitherOf(CLIENTS.map(({ title }) => title));

const withScope = (command: Command): Command =>
  command
    .addArgument(new Argument('[client]', 'by default, each that is installed').choices(NAMES))
    .option('--repo [dir]', 'only this repository, in place of all your folders')
    .option('--dry-run', 'say what would change, and change nothing');

export function addConnectCommands(program: Command): void {
  const connect = withScope(program.command('connect'))
    .description(`Make ${TITLES} report to Muster, and give it the tools of a Lead.`)
    .addOption(
      new Option('--as <role>', 'by default both; with --url, what the tokens allow').choices([
        'pilot',
        'lead',
        'both',
      ]),
    )
    .option('--url <url>', 'a server on another machine (default: MUSTER_URL)')
    .option('--token <token>', "its runner token or, with --as lead, the Lead's (default: MUSTER_TOKEN)")
    .option('--lead-token <token>', "the Lead's token, to be both there")
    .option('--private', 'send no prompts, answers or questions')
    .option('--no-private', 'send them again')
    .option('--wake', "let the Lead's orders start a turn in an idle conversation")
    .option('--allow-orders', 'let the Lead delegate, prompt and stop without asking you each time')
    .action(async (name, options, command) => (await import('./connect.ts')).connect(name, options, command));
  withExample(
    connect,
    'muster connect',
    'muster connect claude-code --repo ~/hq --as lead',
    'MUSTER_TOKEN=mst_runner_… muster connect codex --url https://muster.example.com --private',
  );

  const disconnect = withScope(program.command('disconnect'))
    .description("Take out of a client's settings what `muster connect` put there.")
    .action(async (name, options, command) => (await import('./connect.ts')).disconnect(name, options, command));
  withExample(disconnect, 'muster disconnect', 'muster disconnect codex --repo');

  // Listed for its help alone: the program's first lines hand a real call to the hook's own bundle.
  const hook = program
    .command('hook')
    .description('Record one hook payload from stdin. Clients run this; it always exits 0, and logs to hooks.log.')
    .addArgument(new Argument('<client>', 'whose payload it is').choices(NAMES))
    .option('--data-dir <dir>', 'where the spool, the seats and the log are (default: MUSTER_DATA_DIR)')
    .option('--scope <scope>', 'user or repo: which settings hold this hook')
    .option('--wait', 'wait for an order and wake the conversation, with exit code 2 where the client takes that');
  withExample(hook, `echo '{"session_id":"s1","hook_event_name":"SessionStart"}' | muster hook claude-code`);
}
