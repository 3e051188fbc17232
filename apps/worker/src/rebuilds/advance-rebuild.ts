import { abandonRebuild, type Database, DatabaseUnavailable, type Rebuild } from '@muster/db';
import { cleanProse } from '@muster/domain';
import { NewerEvent } from '../projection/project-range.ts';
import { Builder } from './builder.ts';

const ERROR_CHARS = 300;

/** Works on a rebuild unless another does. True if it finished it. An error that trying again cannot cure fails it. */
export async function advanceRebuild(db: Database, rebuild: Rebuild, stopping?: AbortSignal): Promise<boolean> {
  try {
    return await new Builder(db, rebuild, stopping).run();
  } catch (error) {
    if (!(error instanceof DatabaseUnavailable || error instanceof NewerEvent))
      await abandonRebuild(db, rebuild, 'failed', cleanProse((error as Error).message, ERROR_CHARS));
    throw error;
  }
}
