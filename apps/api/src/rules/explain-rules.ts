import { handedDownBy, type Link, settingsOf } from '@muster/db';
import { DEFAULT_SETTINGS, type Direction, direction, type Settings, settings, tighten } from '@muster/domain';
import { z } from 'zod';

const source = z.object({
  kind: z.enum(['own', 'team', 'direction', 'default']),
  /** Of the agent that holds the team's default, or gave the direction. */
  instanceId: z.string().optional(),
  name: z.string().optional(),
});
const explained = z.array(
  z.object({ key: settings.keyof(), value: z.union([z.string(), z.number(), z.boolean()]).optional(), source }),
);
type Explained = z.infer<typeof explained>;

export const rulesReply = z.object({
  instanceId: z.string(),
  name: z.string(),
  config: settings.describe('In force for the agent'),
  settings: explained.describe('Where each of those comes from. Instructions have a row for each part'),
  team: explained.describe('The same for a direct report with no settings of its own'),
  direction: direction.describe("The agent's own, for its team"),
});

function setByOps(key: keyof Settings, own: Settings, above: Link[]): Explained[number] {
  if (own[key] !== undefined) return { key, value: own[key], source: { kind: 'own' } };
  const holder = above.find(({ config }) => config.team?.[key] !== undefined);
  if (!holder) return { key, value: (DEFAULT_SETTINGS as Settings)[key], source: { kind: 'default' } };
  const { instanceId, name, config } = holder;
  return { key, value: config.team?.[key], source: { kind: 'team', instanceId, name } };
}

function explain(own: Settings, above: Link[]): Explained {
  return settings.keyof().options.flatMap((key) => {
    let rows = [setByOps(key, own, above)];
    for (const { instanceId, name, direction: given } of above.toReversed()) {
      const value = given?.[key as keyof Direction];
      if (value === undefined) continue;
      const row = { key, value, source: { kind: 'direction' as const, instanceId, name } };
      const before = rows[0]?.value;
      if (key === 'instructions') rows = [...(before === undefined ? [] : rows), row];
      else if (tighten<Settings>({ [key]: before }, { [key]: value })[key] !== before) rows = [row];
    }
    return rows;
  });
}

/** Takes an agent and its supervisors, nearest first. */
export function explainRules(chain: [Link, ...Link[]]): z.infer<typeof rulesReply> {
  const [{ instanceId, name, config, direction: given }, ...above] = chain;
  return {
    instanceId,
    name,
    config: settingsOf(chain),
    settings: explain(config, above),
    team: explain({}, chain),
    direction: given ?? {},
  };
}

/** What holds for a direct report with no settings of its own. */
export function teamSettings(chain: Link[]): Settings {
  const inherited = handedDownBy(chain);
  return tighten(inherited.defaults, inherited.direction);
}
