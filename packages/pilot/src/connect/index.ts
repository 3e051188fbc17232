export { applyEdit, type Edit, leavesNothing } from '../clients/common/edits.ts';
export { CLIENTS, type Client } from '../clients/common/hook-payload.ts';
export { installedClients, SETTINGS as CLIENT_SETTINGS } from '../clients/list.ts';
export { findCheckout } from '../evidence/git/checkout.ts';
export { type ConnectRole, ROLES as CONNECT_ROLES } from '../state/connections.ts';
export { hookLogFile } from '../state/hook-log.ts';
export { checkPilotSetup, type SetupCheck } from './check.ts';
export { planConnection } from './plan.ts';
export { type Remote, tryRemote } from './remote.ts';
