import { Hourglass, MessageCircleQuestion, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FleetAgent, ItemRow } from '#replies';
import { ACTIVITIES, reasonInWords, type Tone } from '../show/activity.tsx';
import { counted, uncounted } from '../show/amounts.ts';
import type { AgentsById } from '../show/use-agents.ts';
import { STATES, waitInWords } from './words.ts';

function Remark({ tone, icon, text }: { tone: Tone; icon: ReactNode; text: string }): ReactNode {
  return (
    <p className="remark" data-tone={tone}>
      {icon}
      <bdi>{text}</bdi>
    </p>
  );
}

/** An item stays `running` while its agent asks or has stalled, so the agent's own state is shown beside it. */
function holdUp({ name, activity, reason, question }: FleetAgent): ReactNode {
  if (activity === 'working') return null;
  const { name: state, tone } = ACTIVITIES[activity];
  if (question)
    return (
      <Remark key={name} tone={tone} icon={<MessageCircleQuestion />} text={`${name} asks: ${uncounted(question)}`} />
    );
  const text = `${name}: ${state.toLowerCase()}${reason ? `, ${reasonInWords(reason)}` : ''}`;
  return (
    <Remark key={name} tone={tone} icon={activity === 'waiting' ? <Hourglass /> : <TriangleAlert />} text={text} />
  );
}

/** An item is merely `unfinished` when its run ends with a question or a failure, so this says which. */
function whyUnfinished({ key, runFailed, agents: [last] }: ItemRow, agents: AgentsById): ReactNode {
  if (runFailed) return <Remark tone="red" icon={<TriangleAlert />} text="Its last run failed" />;
  const agent = last && agents.get(last.instanceId);
  if (!agent || agent.workItem || agent.lastWorkItem?.key !== key) return null;
  return agent.reason === 'needs_human' ? holdUp(agent) : null;
}

/** What an item waits for, or what was said of how it ended. */
export function Waits({ row, agents }: { row: ItemRow; agents: AgentsById }): ReactNode {
  const { state, detail, goals } = row;
  const [goal] = goals;
  const others = goals.length - (state === 'queued' ? 1 : 0);
  const atIt = row.agents.flatMap((each) => (each.state === 'running' && agents.get(each.instanceId)) || []);
  return (
    <>
      {state === 'queued' && goal && <Remark icon={<Hourglass />} {...waitInWords(goal)} />}
      {atIt.map(holdUp)}
      {state === 'unfinished' && whyUnfinished(row, agents)}
      {detail && state !== 'queued' && (
        <Remark tone={STATES[state].tone} icon={<TriangleAlert />} text={uncounted(detail) ?? ''} />
      )}
      {others > 0 && (
        <Remark tone="amber" icon={<Hourglass />} text={`${counted(others, 'more goal')} queued for this item`} />
      )}
    </>
  );
}
