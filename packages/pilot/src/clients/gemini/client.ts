import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { settings } from './settings.ts';

export const gemini: Client = {
  ...hooks,
  title: 'Gemini CLI',
  triedWith: '0.72.0',
  executable: 'gemini',
  sessionVariable: null,
  settings,
  engine,
};
