import { readFacts, readSummaries } from '@muster/db';
import { type Core, factKey, type Run } from '@muster/domain';
import { idsOf } from '../../reading/members.ts';
import type { Reading } from '../../reading/read-current.ts';
import type { RunSubject } from './choose-subjects.ts';

const idOf = ({ member }: RunSubject, runId: string | undefined): string => JSON.stringify([member.instanceId, runId]);

/** These runs, each followed by the run that took up a prompt for it, and so on. */
export async function withFollowUps({ db, scope }: Reading, subjects: RunSubject[]): Promise<RunSubject[]> {
  const seen = new Set(subjects.map((subject) => idOf(subject, subject.runId)));
  const isNew = (id: string): boolean => seen.size < seen.add(id).size;
  const sequels = new Map<RunSubject, RunSubject>();
  for (let newest = subjects; newest.length > 0; ) {
    const continued = newest.filter((each) => each.run?.continuedAs && isNew(idOf(each, each.run.continuedAs)));
    const refs = continued.map(({ member: { instanceId }, run }) => ({
      instanceId,
      key: factKey('run', run?.continuedAs ?? ''),
    }));
    const runs = refs.length > 0 ? await readFacts<Run>(db, scope, refs) : [];
    newest = continued.flatMap((earlier, index) => {
      const run = runs[index];
      if (run) sequels.set(earlier, { ...earlier, run, runId: run.outline.runId, seq: run.firstPosition });
      return sequels.get(earlier) ?? [];
    });
  }
  const all: RunSubject[] = [];
  for (const first of subjects)
    for (let each: RunSubject | undefined = first; each; each = sequels.get(each)) all.push(each);
  return all;
}

/** Marks the ended runs whose follow-up has been asked for and has not begun. */
export async function markPrompted({ db, scope }: Reading, subjects: RunSubject[]): Promise<RunSubject[]> {
  const mayBe = subjects.filter(({ member, run }) => run?.state === 'ended' && member.pulse?.queuedSince);
  if (mayBe.length === 0) return subjects;
  const stored = await readSummaries(db, scope, 'core', [...new Set(idsOf(mayBe.map(({ member }) => member)))]);
  const cores = new Map([...stored].map(([instanceId, text]): [string, Core] => [instanceId, JSON.parse(text)]));
  return subjects.map((subject) => {
    const { pending = [] } = cores.get(subject.member.instanceId) ?? {};
    const prompted = subject.run?.state === 'ended' && pending.some(({ continues }) => continues === subject.runId);
    return prompted ? { ...subject, prompted } : subject;
  });
}
