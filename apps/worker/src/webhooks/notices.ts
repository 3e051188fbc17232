import type { FlaggedAct, News, NoticeType } from '@muster/db';
import type { AgentState, Verdict } from '@muster/domain';
import { inert } from './inert.ts';

type Notice = News['notices'][number];

const CAUSES: Record<string, string> = {
  permission: 'it asks for permission',
  question: 'it has a question',
  needs_human: 'its run ended in need of a person',
  no_contact: 'contact is lost, with a run open',
  no_progress: 'its run makes no progress',
  not_picked_up: 'it has not picked up an order',
};

/** `type`, `timestamp` and `data` follow Standard Webhooks. The other keys are Slack's. */
function notice(type: NoticeType, at: number, sentences: (string | undefined)[], data: object): Notice {
  const text = sentences.filter(Boolean).join('\n');
  const forSlack = { text, mrkdwn: false, unfurl_links: false, unfurl_media: false };
  return { type, body: JSON.stringify({ type, timestamp: new Date(at), ...forSlack, data }) };
}

const labelled = (label: string, text: string | undefined): string | undefined => text && `${label}: ${inert(text)}`;

export function needNotice(
  { instanceId, name, verdict: { activity, reason = '' } }: { instanceId: string; name: string; verdict: Verdict },
  { core: { open, asked }, runs, work }: AgentState,
  position: number,
  at: number,
): Notice {
  const stalled = activity === 'stalled';
  const ended = reason === 'needs_human' ? runs.recent[0] : undefined;
  const item = work.current && { key: work.current.key, title: work.current.title, url: work.current.url };
  const [question, step, summary] = [
    open?.pause?.question ?? asked?.text,
    open?.step,
    ended?.summary ?? ended?.stopReason,
  ];
  const sentences = [
    `${inert(name)} ${stalled ? 'is stalled' : 'needs input'}: ${CAUSES[reason] ?? reason}.`,
    labelled('Work item', item && [item.key, item.title].filter(Boolean).join(' ')),
    labelled('Question', question) ?? labelled('Last step', step) ?? labelled('Summary', summary),
  ];
  const runId = open?.runId ?? ended?.runId;
  const data = { instanceId, name, position, reason, runId, workItem: item, question, step, summary };
  return notice(stalled ? 'agent.stalled' : 'agent.needs_input', at, sentences, data);
}

/** An act that is both irreversible and a violation makes one notice, of the graver type among those `wanted`. */
export function actNotice(act: FlaggedAct, wanted: NoticeType[]): Notice {
  const { instanceId, name, position, at, irreversible, violation } = act;
  const { kind, summary, command, ok } = act.data;
  const deed = `${irreversible ? 'an irreversible act' : 'an act'}${violation ? ' beyond its authority' : ''}`;
  const outcome = ok ? '' : ok === null ? ' Its outcome is unknown.' : ' It failed.';
  const sentences = [
    `${inert(name)} ${ok ? 'did' : 'attempted'} ${deed}: ${inert(kind)}.${outcome}`,
    labelled('Summary', summary),
  ];
  const type = violation && (wanted.includes('act.violation') || !irreversible) ? 'act.violation' : 'act.irreversible';
  return notice(type, at, sentences, {
    instanceId,
    name,
    position,
    kind,
    summary,
    command,
    ok,
    irreversible,
    violation,
  });
}
