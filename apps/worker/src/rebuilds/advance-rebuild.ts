import { abandonRebuild, type Database, DatabaseUnavailable, type Rebuild } from '@muster/db';
import { cleanProse } from '@muster/domain';
import { Builder } from './builder.ts';
import { GiveWay } from './give-way.ts';

const ERROR_CHARS = 300;

/** Works on a rebuild unless another does. True if it finished it. An outage leaves it running; any other error fails it. */
export async function advanceRebuild(db: Database, rebuild: Rebuild, stopping?: AbortSignal): Promise<boolean> {
  const giveWay = new GiveWay();
  try {
    return await new Builder(db, rebuild, giveWay, stopping).run();
  } catch (error) {
    if (!(error instanceof DatabaseUnavailable))
      await abandonRebuild(db, rebuild, 'failed', cleanProse((error as Error).message, ERROR_CHARS));
    throw error;
  } finally {
    giveWay.close();
  }
}
