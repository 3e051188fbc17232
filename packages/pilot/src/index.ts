export { classifyCommand, observedActs, workEvent, workKeyOf } from './acts/index.ts';
export * from './connect/index.ts';
export { chooseEngine, type EngineName } from './engines/index.ts';
export { findCheckout, probeTree } from './git/index.ts';
export { wrapProgram } from './programs/wrap.ts';
export { Report } from './report/report.ts';
export * from './sdk/index.ts';
export * from './server/locate.ts';
export * from './server/request.ts';
