import type { SetupCheck } from '@muster/pilot';

export type Finding = Omit<SetupCheck, 'name'>;

export const sound = (detail: string): Finding => ({ ok: true, detail });
export const faulty = (detail: string, remedy: string): Finding => ({ ok: false, detail, remedy });

/** A check that throws has found a fault too. */
export async function check(name: string, remedy: string, look: () => Promise<Finding>): Promise<SetupCheck> {
  return { name, ...(await look().catch((error: Error) => faulty(error.message, remedy))) };
}
