// Every client, one line each. A client's folder has the client's name.
export { claudeCode } from './claude-code/client.ts';
export { codex } from './codex/client.ts';
export { copilot } from './copilot/client.ts';
export { gemini } from './gemini/client.ts';
export { opencode } from './opencode/client.ts';
export { qwen } from './qwen/client.ts';
