export * from './read-irreversible-acts.ts';
export * from './read-listings.ts';
export * from './read-spending.ts';
