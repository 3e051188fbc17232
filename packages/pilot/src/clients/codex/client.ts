import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { settings } from './settings.ts';

export const codex: Client = {
  ...hooks,
  title: 'Codex',
  triedWith: '0.177.3',
  executable: 'codex',
  sessionVariable: 'CODEX_THREAD_ID',
  settings,
  engine,
};
