/** In attention order. */
export const ACTIVITIES = ['needs_input', 'stalled', 'unknown', 'working', 'waiting', 'idle', 'offline'] as const;
export type Activity = (typeof ACTIVITIES)[number];
