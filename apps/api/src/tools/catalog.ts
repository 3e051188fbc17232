import { subordinateHistory } from './history/subordinate-history.ts';
import { acknowledgeActs } from './orders/acknowledge-acts.ts';
import { askLead } from './orders/ask-lead.ts';
import { checkDelegation } from './orders/check-delegation.ts';
import { closeAgent } from './orders/close-agent.ts';
import { delegateGoal } from './orders/delegate-goal.ts';
import { reassignWork } from './orders/reassign-work.ts';
import { reportWork } from './orders/report-work.ts';
import { sendPrompt } from './orders/send-prompt.ts';
import { setDirection } from './orders/set-direction.ts';
import { stopWork } from './orders/stop-work.ts';
import { readAgent } from './outputs/read-agent.ts';
import { readRunOutputs } from './outputs/read-run-outputs.ts';
import { waitAgents } from './outputs/wait-agents.ts';
import { listSubordinates } from './status/list-subordinates.ts';
import { subordinateStatus } from './status/subordinate-status.ts';
import type { Tool } from './tool.ts';
import { teamDigest } from './work/team-digest.ts';
import { workStatus } from './work/work-status.ts';

/** The one registry: REST, MCP over HTTP, `muster mcp` and the tool reference all come from it. */
export const TOOLS: readonly Tool[] = [
  subordinateStatus,
  listSubordinates,
  workStatus,
  teamDigest,
  readAgent,
  readRunOutputs,
  waitAgents,
  subordinateHistory,
  delegateGoal,
  checkDelegation,
  sendPrompt,
  stopWork,
  reassignWork,
  setDirection,
  acknowledgeActs,
  closeAgent,
  reportWork,
  askLead,
];
