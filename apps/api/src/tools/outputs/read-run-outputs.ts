import { outputsReply } from '@muster/payload';
import { z } from 'zod';
import { readCurrent } from '../../reading/read-current.ts';
import { cursor } from '../arguments.ts';
import { defineTool } from '../tool.ts';
import { capArguments, choiceArguments } from './arguments.ts';
import { chooseSubjects } from './choose-subjects.ts';
import { backlogOf, withWaitWarnings } from './chosen-backlog.ts';
import { withFollowUps } from './follow-ups.ts';
import { readOutputs } from './read-transcripts.ts';

export const readRunOutputs = defineTool({
  name: 'orchestration_read_run_outputs',
  description:
    'Reads the newest answers of several agents, by default all, without waiting. Each gets at least an excerpt.',
  input: z.object({ ...choiceArguments, cursor, ...capArguments }),
  reply: outputsReply,
  effect: 'reads',
  run: (args, call) =>
    readCurrent(call.workspace, call.warnings, async (reading) => {
      const chosen = await chooseSubjects(reading, call, args);
      if (args.batch !== undefined) chosen.subjects = await withFollowUps(reading, chosen.subjects);
      const { waits } = await backlogOf(reading, call, args, chosen);
      return readOutputs(withWaitWarnings(reading, waits), {
        ...chosen,
        cursor: args.cursor,
        caps: args,
        budget: call.budget,
      });
    }),
});
