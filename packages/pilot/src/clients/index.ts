import type { Client } from './common/client.ts';
import * as listed from './list.ts';

export const CLIENTS: Client[] = Object.values(listed);

export const clientNamed = (name: string | undefined): Client | undefined =>
  CLIENTS.find((client) => client.name === name);
