import { identifier } from '@muster/domain';
import { z } from 'zod';
import { readCurrent } from '../../reading/read-current.ts';
import { agentRef, cursor } from '../arguments.ts';
import { defineTool } from '../tool.ts';
import { capArguments } from './caps.ts';
import { chooseSubjects } from './choose-subjects.ts';
import { readOutputs } from './read-transcripts.ts';

const MOST_AGENTS = 1000;
const MOST_RUNS = 200;

export const choiceArguments = {
  instanceIds: z.array(agentRef).max(MOST_AGENTS).optional(),
  batch: identifier.optional().describe('The goals delegated under this name'),
  runIds: z.array(identifier).max(MOST_RUNS).optional(),
};

export const readRunOutputs = defineTool({
  name: 'orchestration_read_run_outputs',
  description: 'The newest answers of several agents, by default all, without waiting. Each gets at least an excerpt.',
  input: z.object({ ...choiceArguments, cursor, ...capArguments }),
  effect: 'reads',
  run: (args, call) =>
    readCurrent(call.workspace, call.warnings, async (reading) =>
      readOutputs(reading, {
        ...(await chooseSubjects(reading, call, args)),
        cursor: args.cursor,
        caps: args,
        budget: call.budget,
      }),
    ),
});
