export { type SimpleCommand, simpleCommands } from '../shell/simple-commands.ts';
export { classifyCommand } from './classify.ts';
export { declaredWork, WORK_OUTCOMES, type WorkDeclaration, workEvent, workKeyOf } from './declared-work.ts';
export { type Act, observedActs, plannedActs, type ShellCall } from './record.ts';
export type { Ending } from './verdict.ts';
