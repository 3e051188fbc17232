import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Job, type Manager, run } from './manager.ts';

const LABEL = 'local.muster';

const string = (text: string): string =>
  `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`;
const variable = (name: string, value: string): string => `<key>${name}</key>${string(value)}`;

const define = ({ command, env }: Job): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(env)
      .map(([name, value]) => variable(name, value))
      .join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>45</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;

export function launchd(): Manager {
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${LABEL}`;
  const file = join(homedir(), 'Library/LaunchAgents', `${LABEL}.plist`);
  return {
    name: 'launchd',
    file,
    define,
    variable,
    probe: ['launchctl', 'print-disabled', domain],
    start: [
      ['launchctl', 'enable', target],
      ['launchctl', 'bootstrap', domain, file],
    ],
    stop: [['launchctl', 'bootout', target]],
    forget: [],
    state() {
      const detail = /^\s*state = (.+)$/m.exec(run(['launchctl', 'print', target]).output)?.[1] ?? 'not loaded';
      return { running: detail === 'running', detail };
    },
  };
}
