export { findCheckout } from '../git/checkout.ts';
export { hookLogFile } from '../hooks/log.ts';
export { CLIENTS, type Client } from '../hooks/payload.ts';
export { checkPilotSetup, type SetupCheck } from './check.ts';
export { installedClients, SETTINGS as CLIENT_SETTINGS } from './clients.ts';
export { type ConnectRole, ROLES as CONNECT_ROLES } from './connections.ts';
export { applyEdit, type Edit, leavesNothing } from './edits.ts';
export { planConnection } from './plan.ts';
export { type Remote, tryRemote } from './remote.ts';
