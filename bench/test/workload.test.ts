import { parseReport } from '@muster/domain';
import { expect, test } from 'vitest';
import { Fleet } from '../workload/fleet.ts';

const eventsOf = (fleet: Fleet) => [...fleet.history(100)].map(({ event }) => event);

test('Muster takes every event as it is, so a history filled without HTTP is the one that HTTP would store', () => {
  const events = eventsOf(new Fleet(10));
  expect(parseReport(structuredClone({ events }))).toEqual({ events, warnings: [] });
});

test('two fleets report the same events, apart from ids and times', () => {
  const text = () =>
    JSON.stringify(eventsOf(new Fleet(5)), (key, value) => (['id', 'modifiedAt'].includes(key) ? 0 : value));
  expect(text()).toBe(text());
});
