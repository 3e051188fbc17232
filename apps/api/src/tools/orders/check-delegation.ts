import { readFacts, readSummaries } from '@muster/db';
import { type Core, factKey, identifier, type Run, type WorkItem } from '@muster/domain';
import { delegationReply, writeBacklogGoal, writeDelegation } from '@muster/payload';
import { z } from 'zod';
import { explainWaits, stillWaits } from '../../reading/backlog.ts';
import { readCurrent } from '../../reading/read-current.ts';
import { agentRef, maxBytes } from '../arguments.ts';
import { chooseSubjects, type RunSubject } from '../outputs/choose-subjects.ts';
import { defineTool } from '../tool.ts';

export const checkDelegation = defineTool({
  name: 'check_delegation',
  description:
    'Where one run stands now: queued, open or ended, with its outcome, item, acts and changed files. To wait for it, call orchestration_wait_agents.',
  input: z.object({ runId: identifier, instanceId: agentRef.optional(), maxBytes }),
  reply: delegationReply,
  effect: 'reads',
  run: ({ runId, instanceId: wanted }, call) =>
    readCurrent(call.workspace, call.warnings, async (reading) => {
      const { db, scope, moment } = reading;
      const { subjects, goals } = await chooseSubjects(reading, call, {
        runIds: [runId],
        instanceIds: wanted === undefined ? [] : [wanted],
      });
      const [goal] = goals;
      if (goal) {
        const [wait] = stillWaits(goal, reading) ? await explainWaits(reading, [goal]) : [];
        return writeBacklogGoal(moment, goal, wait, call.budget);
      }
      const { member, closed, run } = subjects[0] as RunSubject & { run: Run };
      const { instanceId } = member;
      const stored = (await readSummaries(db, scope, 'core', [instanceId])).get(instanceId);
      // Rows of the first fold version, which serve during an upgrade, file an item under its key alone.
      const workId = run.workId ?? run.workKey;
      const [item] = await readFacts<WorkItem>(
        db,
        scope,
        workId === undefined ? [] : [{ instanceId, key: factKey('work', workId) }],
      );
      const core: Core | undefined = stored && JSON.parse(stored);
      const open = run.state === 'open' ? core?.open : undefined;
      const question = member.pulse?.askedAt && core?.asked?.runId === runId ? core.asked.text : undefined;
      return writeDelegation(moment, { member, closed, run, open, question, item: item ?? undefined }, call.budget);
    }),
});
