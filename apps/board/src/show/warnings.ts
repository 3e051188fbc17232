/** A warning tells a Lead which tool to call. The owner has a button for that on the agent's page. */
const ADVICE =
  / (acknowledge_acts clears this|Send a prompt with that runId, or drop it with stop_work)\.|: it may be you(?=\.$)/;

export const forTheOwner = (message: string): string => message.replace(ADVICE, '');
