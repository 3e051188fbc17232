import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { SESSION_VARIABLE } from './plugin-setup.ts';
import { settings } from './settings.ts';

export const opencode: Client = {
  ...hooks,
  title: 'OpenCode',
  triedWith: '1.19.5',
  untried: ['continuations', 'waking'],
  executable: 'opencode',
  sessionVariable: SESSION_VARIABLE,
  settings,
  engine,
};
