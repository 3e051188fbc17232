import type { Member } from './team.ts';
import type { Transcript } from './transcript.ts';

interface Waited {
  done: boolean;
  outputs?: { name: string; activity: string; latestAssistantText?: string }[];
}

/** The Pilot loop is the real one; only the engine, which would be a model, is a script. */
export async function delegate(transcript: Transcript, { pilot, checkout }: Member): Promise<void> {
  const serving = pilot.serve(async ({ run, workItem }) => {
    checkout.write(['theme/dark.ts']);
    await checkout.execute(run, 'git add . && git commit -m "Add a dark theme" && git push');
    return { status: 'done', answer: `${workItem?.key} is committed and pushed to its branch, ready for review.` };
  });

  async function lead(): Promise<void> {
    transcript.heading(`Then the Lead gives ${pilot.name} a goal, and waits for the answer.`);
    const goal = { instanceId: pilot.name, objective: 'Add a dark theme', workItem: { key: '#131' } };
    await transcript.call<{ runId: string }>('delegate_goal', goal, ({ runId }) => [`Queued as run ${runId}.`]);
    await transcript.call<Waited>(
      'orchestration_wait_agents',
      { instanceIds: [pilot.name] },
      ({ done, outputs = [] }) => {
        if (!done) throw new Error(`${pilot.name} did not finish its goal in time.`);
        return outputs.map(
          ({ name, activity, latestAssistantText }) => `${name} is ${activity} again: "${latestAssistantText}"`,
        );
      },
    );
  }

  // The loop runs until the team is dismissed; it ends first only if it fails.
  await Promise.race([lead(), serving]);
}
