export { findCheckout } from './checkout.ts';
export { type ProbeOptions, probeTree, type TreeSnapshot } from './probe.ts';
