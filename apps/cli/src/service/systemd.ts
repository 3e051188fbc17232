import { homedir } from 'node:os';
import { join } from 'node:path';
import { type CommandLine, type Job, type JobState, type Manager, run } from './manager.ts';

const UNIT = 'muster.service';
const systemctl = (...args: string[]): CommandLine => ['systemctl', '--user', ...args];

/** Inside quotes, systemd still reads backslashes as escapes and % as a specifier. */
const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
const variable = (name: string, value: string): string => `Environment=${quote(`${name}=${value}`)}`;

const define = ({ command, env }: Job): string => `# Written by \`muster service install\`, which overwrites it.
[Unit]
Description=Muster, which supervises coding agents
StartLimitIntervalSec=0

[Service]
ExecStart=${command.map((word) => quote(word.replaceAll('$', () => '$$'))).join(' ')}
${Object.entries(env)
  .map(([name, value]) => variable(name, value))
  .join('\n')}
Restart=always
RestartSec=5
# Only Muster is signalled. It drains its requests, and then stops Postgres.
KillMode=mixed
TimeoutStopSec=45

[Install]
WantedBy=default.target
`;

export function systemd(): Manager {
  const user = String(process.getuid?.());

  function gapOf(enabled: boolean): JobState['gap'] {
    if (!enabled) return { cause: 'It is not enabled, so a reboot ends it.', remedy: 'Run `muster service install`.' };
    if (run(['loginctl', 'show-user', user, '--property=Linger']).output === 'Linger=yes') return undefined;
    return {
      cause: 'Lingering is off, so it stops when you log out.',
      remedy: `Run \`sudo loginctl enable-linger ${user}\`.`,
    };
  }

  return {
    name: 'systemd',
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', UNIT),
    define,
    variable,
    probe: systemctl('show', '--property=Version'),
    start: [systemctl('daemon-reload'), systemctl('enable', UNIT), systemctl('restart', UNIT)],
    stop: [systemctl('disable', '--now', UNIT)],
    forget: [systemctl('daemon-reload')],
    outliveLogout: ['loginctl', '--no-ask-password', 'enable-linger', user],
    state() {
      const { ok, output } = run(systemctl('show', UNIT, '--property=ActiveState,SubState,UnitFileState'));
      if (!ok) return { running: false, detail: `not answering: ${output}` };
      const { ActiveState, SubState, UnitFileState } = Object.fromEntries(
        output.split('\n').map((line) => line.split('=')),
      );
      return {
        running: SubState === 'running',
        detail: `${ActiveState}, ${SubState}`,
        gap: gapOf(UnitFileState === 'enabled'),
      };
    },
  };
}
