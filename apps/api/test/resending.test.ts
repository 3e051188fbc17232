import { appendEvents } from '@muster/db';
import { preparePilotEvent } from '@muster/domain';
import { expect, test } from 'vitest';
import { teamsForFile } from '../../../testing/index.ts';

const { pair } = teamsForFile();

const at = '2026-08-11T01:53:00Z';
const note = (text: string) => ({ type: 'run.progressed', data: { note: text } }) as const;
const message = (text: string) => ({ type: 'message.recorded', data: { role: 'user', text } }) as const;
const tree = (...paths: string[]) =>
  ({
    type: 'tree.observed',
    data: { repo: { name: 'shop' }, files: paths.map((path) => ({ path, status: 'added' as const })) },
  }) as const;

test('an event that an earlier release masked otherwise is a duplicate when it is sent again', async () => {
  const { muster, pilot } = await pair();
  const post = (events: object[]) =>
    muster.http('POST', `/v1/instances/${pilot.instanceId}/events`, events, pilot.token);
  const long = 'x'.repeat(2000);
  const versions = [
    { sent: note('DB_PASS=Plum1Orchard make'), stored: note('DB_PASS=Plum1Orchard make') },
    { sent: message('mysql -pPlum2Orchard'), stored: message('mysql -pPlum2Orchard') },
    { sent: note('connect(password=password)'), stored: note('connect(password=[masked]') },
    { sent: tree('a.ts', 'token=a1'), stored: tree('a.ts', 'token=[masked]') },
    { sent: note(`${long.repeat(9)} token=a1`), stored: note(`${long}…[+16015 chars]`) },
  ];
  const stored = versions.map(({ stored }, index) =>
    preparePilotEvent(pilot.instanceId, { ...stored, id: `e${index}`, at }, Date.parse),
  );
  await appendEvents(muster.db, muster.id, [stored]);

  const resent = versions.map(({ sent }, index) => ({ ...sent, id: `e${index}`, at }));
  expect((await post([...resent, { ...note('new'), id: 'new' }])).body).toMatchObject({ accepted: 1, duplicates: 5 });
  expect((await post([{ ...note('DB_USER=ana DB_PASS=Plum1Orchard make'), id: 'e0', at }])).status).toBe(409);
  expect((await post([{ ...resent[0], at: '2026-08-11T01:54:00Z' }])).status).toBe(409);
});
