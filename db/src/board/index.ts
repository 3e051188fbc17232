export * from './agent-events.ts';
export * from './closed-agents.ts';
export * from './fact-ranges.ts';
export * from './tickets.ts';
