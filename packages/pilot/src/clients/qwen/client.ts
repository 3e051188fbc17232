import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { settings } from './settings.ts';

export const qwen: Client = {
  ...hooks,
  title: 'Qwen Code',
  triedWith: '0.24.4',
  executable: 'qwen',
  sessionVariable: 'QWEN_CODE_SESSION_ID',
  settings,
  engine,
};
