export { handedDownBy, type Link, readChain, settingsOf } from './read-chain.ts';
export * from './spread-rules.ts';
