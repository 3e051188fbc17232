import type { Client } from '../common/client.ts';
import { engine } from './engine.ts';
import { hooks } from './hooks.ts';
import { settings } from './settings.ts';

export const copilot: Client = {
  ...hooks,
  title: 'Copilot CLI',
  triedWith: '1.0.102',
  executable: 'copilot',
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  settings,
  engine,
};
