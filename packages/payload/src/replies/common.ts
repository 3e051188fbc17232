import { z } from 'zod';

export const warningList = z.array(z.object({ code: z.string(), message: z.string() })).optional();
