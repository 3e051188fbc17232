// Every client, one line each. A client's folder has the client's name.
export { claudeCode } from './claude-code/client.ts';
export { codex } from './codex/client.ts';
