/** A warning tells a Lead which tool to call. The owner has a button for that on the agent's page. */
const FOR_A_LEAD = [
  ' acknowledge_acts clears this.',
  ' Send a prompt with that runId, or drop it with stop_work.',
  '; stop_work with its orderId withdraws it. For new work, call delegate_goal',
  ': it may be you',
];

export const forTheOwner = (message: string): string =>
  FOR_A_LEAD.reduce((text, advice) => text.replace(advice, ''), message);
