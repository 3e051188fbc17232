import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { settings } from './settings.ts';

export const claudeCode: Client = {
  ...hooks,
  title: 'Claude Code',
  triedWith: '2.1.358',
  executable: 'claude',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  settings,
  engine,
};
