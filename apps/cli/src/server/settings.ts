import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type OwnPrices, ownPrices } from '@muster/api';
import { DEFAULT_CEILING, LEAST_BUDGET } from '@muster/payload';
import { z } from 'zod';

export function resultCeiling(): number {
  const typed = process.env.MUSTER_RESULT_CEILING;
  const ceiling = typed ? Number(typed) : DEFAULT_CEILING;
  if (Number.isInteger(ceiling) && ceiling >= LEAST_BUDGET) return ceiling;
  throw new Error(
    `MUSTER_RESULT_CEILING is ${JSON.stringify(typed)}. Set it to a whole number of bytes, ${LEAST_BUDGET} or more.`,
  );
}

/** From the file that `MUSTER_PRICES` names, or else from the data folder if it has one. */
export function readPrices(dataDir?: string): OwnPrices | undefined {
  const usual = dataDir && join(dataDir, 'prices.json');
  const file = process.env.MUSTER_PRICES || (usual && existsSync(usual) && usual);
  if (!file) return undefined;
  try {
    return ownPrices.parse(JSON.parse(new TextDecoder().decode(readFileSync(file)).trim() || '{}'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Error(
      `Cannot read the prices in ${file}: ${cause}\nWrite dollars for a million tokens, like {"my-model": {"input": 3, "output": 15}}.`,
    );
  }
}
