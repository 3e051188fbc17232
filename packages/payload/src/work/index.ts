export * from './pages.ts';
export * from './select-items.ts';
export { NAME_BYTES, type SharedItem, viewBriefItem } from './view-item.ts';
export * from './view-story.ts';
