import { identifier } from '@muster/domain';
import { agentOutputReply, type Transcript, writeAgentOutput } from '@muster/payload';
import { z } from 'zod';
import { readCurrent } from '../../reading/read-current.ts';
import { agentRef } from '../arguments.ts';
import { defineTool } from '../tool.ts';
import { capArguments } from './arguments.ts';
import { chooseSubjects } from './choose-subjects.ts';
import { readTranscripts } from './read-transcripts.ts';

export const readAgent = defineTool({
  name: 'orchestration_read_agent',
  description:
    "Reads one agent's newest answer and the messages before it, or those of one run. It works on closed agents too.",
  input: z.object({ instanceId: agentRef, runId: identifier.optional(), ...capArguments }),
  reply: agentOutputReply,
  effect: 'reads',
  run: ({ instanceId, runId, ...caps }, call) =>
    readCurrent(call.workspace, call.warnings, async (reading) => {
      const { subjects } = await chooseSubjects(reading, call, {
        instanceIds: [instanceId],
        runIds: runId === undefined ? [] : [runId],
      });
      const { transcripts, texts } = await readTranscripts(reading, subjects, caps, call.budget);
      return writeAgentOutput(reading.moment, transcripts[0] as Transcript, texts, caps, call.budget);
    }),
});
