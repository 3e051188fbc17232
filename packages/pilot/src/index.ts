export * from './connect/index.ts';
export * from './delivery/locate.ts';
export * from './delivery/request.ts';
export { classifyCommand, observedActs, workEvent, workKeyOf } from './evidence/acts/index.ts';
export { findCheckout, probeTree } from './evidence/git/index.ts';
export { chooseEngine, type EngineName } from './loop/choose-engine.ts';
export { Report } from './report/report.ts';
export { wrapProgram } from './run/wrap.ts';
export * from './sdk/index.ts';
