export {
  type BacklogGoal,
  type Changes,
  countWaitingGoals,
  readDependents,
  readGoals,
  readHeldGoals,
  readNewestKeys,
} from './read-goals.ts';
export * from './ready-goals.ts';
export * from './unbegun-goals.ts';
