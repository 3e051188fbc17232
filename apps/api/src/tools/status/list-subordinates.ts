import { listReply, withCursorFilter, writeList } from '@muster/payload';
import { z } from 'zod';
import { readClosedView } from '../../reading/closed-members.ts';
import { readTeamView } from '../../reading/members.ts';
import { readCurrent } from '../../reading/read-current.ts';
import { activityList, pageArguments, scope } from '../arguments.ts';
import { defineTool } from '../tool.ts';

export const listSubordinates = defineTool({
  name: 'list_subordinates',
  description:
    'Gives counts and names only. Call it for "how many" agents you have and "which" are idle, working or stalled. Only idle is free.',
  input: z.object({
    activity: activityList,
    scope,
    closed: z.boolean().optional().describe('List the closed instead'),
    ...pageArguments,
  }),
  reply: listReply,
  effect: 'reads',
  run(given, { workspace, leadId, budget, warnings }) {
    const filter = withCursorFilter(given);
    return readCurrent(workspace, warnings, async (reading) =>
      writeList(await (filter.closed ? readClosedView : readTeamView)(reading, leadId, filter.scope), filter, budget),
    );
  },
});
