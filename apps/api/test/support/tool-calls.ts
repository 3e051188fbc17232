/** A good call of each tool, about the agent `shop` and its run `r1`. */
export const TOOL_CALLS = {
  subordinate_status: { instanceId: 'shop' },
  list_subordinates: {},
  orchestration_read_agent: { instanceId: 'shop' },
  orchestration_read_run_outputs: { instanceIds: ['shop'] },
  orchestration_wait_agents: { instanceIds: ['shop'], timeoutMs: 0 },
  subordinate_history: { instanceId: 'shop' },
  delegate_goal: { instanceId: 'shop', objective: 'Fix the header' },
  check_delegation: { runId: 'r1' },
  orchestration_send_prompt: { instanceId: 'shop', prompt: 'Go on.' },
  stop_work: { instanceId: 'shop' },
  acknowledge_acts: { instanceId: 'shop', upTo: 1 },
  orchestration_close_agent: { instanceId: 'spare' },
  set_direction: { instructions: 'Bugs first.' },
  ask_lead: { question: 'May we drop the table?' },
  report_work: { key: '#1' },
};
