export * from './read-milestones.ts';
export * from './tickets.ts';
