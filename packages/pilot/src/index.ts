export type { Client } from './clients/common/client.ts';
export { applyEdit, type Edit, leavesNothing } from './clients/common/edits.ts';
export { CLIENTS, clientNamed } from './clients/index.ts';
export { checkPilotSetup, type SetupCheck } from './connect/check.ts';
export { installedClients, planConnection } from './connect/plan.ts';
export { tryRemote } from './connect/remote.ts';
export {
  dataDir,
  type LocalFile,
  localFilePath,
  locateServer,
  type Remote,
  readLocalFile,
  readRemotes,
  type Server,
} from './delivery/locate.ts';
export { RequestError, request } from './delivery/request.ts';
export { workEvent, workKeyOf } from './evidence/acts/declared-work.ts';
export { findCheckout } from './evidence/git/checkout.ts';
export { probeTree } from './evidence/git/probe.ts';
export { chooseEngine } from './loop/choose-engine.ts';
export { serveAlone, servePool } from './pool/pool.ts';
export { Report } from './report/report.ts';
export { wrapProgram } from './run/wrap.ts';
export * from './sdk/index.ts';
export type { ConnectRole } from './state/connections.ts';
export { Forge } from './tidy/forge.ts';
export { lookAgain } from './tidy/look.ts';
export { type TidiedCheckout, tidy } from './tidy/tidy.ts';
