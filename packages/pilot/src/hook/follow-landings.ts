import type { SpoolAgent } from '../delivery/parcels.ts';
import { readVisitor, visitorFile } from '../delivery/visits.ts';
import type { Look, Probe } from '../evidence/git/probe.ts';
import { Review, readRepository } from '../tidy/review.ts';
import type { ServerLink } from './server-link.ts';

const mayHaveMoved = ({ snapshot, remotesMoved }: Look): boolean =>
  Boolean(snapshot.worked && (remotesMoved || snapshot.committed));

/** After a fetch or a push, whoever made it, a snapshot cannot say how far each of the agent's commits has come. */
export async function followLandings(
  probe: Probe | undefined,
  agent: SpoolAgent,
  { dataDir, link, deadline }: { dataDir: string; link: ServerLink; deadline: number },
): Promise<void> {
  const paths = (probe ? [probe, ...(probe.others ?? [])] : [])
    .filter(mayHaveMoved)
    .map(({ snapshot }) => snapshot.repo.path);
  if (paths.length === 0) return;
  const { visits = [] } = readVisitor(visitorFile(dataDir, agent.instanceId)) ?? {};
  for (const visit of visits.filter(({ path }) => paths.includes(path))) {
    const repository = await readRepository(visit.path, deadline);
    const review = new Review(dataDir, agent.instanceId, visit, repository, (data) =>
      link.keep(agent, [{ type: 'delivery.observed', data }]),
    );
    await review.askGitInHaste();
  }
}
