import { z } from 'zod';
import { defineEvent, noChange, noFacts } from '../events/define-event.ts';
import { settingLines } from '../events/sentence.ts';
import { type AgentConfig, direction, settings } from '../input/agent-config.ts';
import type { Inherited, Profile } from '../state/agent-state.ts';
import { settingsInForce } from './inherit.ts';

/** The part of a profile that says which rules hold. */
export function rulesOf(
  own: AgentConfig,
  inherited: Inherited | undefined,
): Pick<Profile, 'config' | 'own' | 'inherited'> {
  const config = settingsInForce(own, inherited);
  return inherited ? { config, own: settingsInForce(own), inherited } : { config };
}

export const RULE_EVENTS = [
  /** It stands in the Lead's own log, and holds the whole direction after the change. */
  defineEvent({
    type: 'direction.set',
    writer: 'server',
    data: direction,
    upgrade: null,
    facts: noFacts,
    fold: noChange,
    effects: { direct: () => ({}) },
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'none',
    text: 'json',
    sentence: (direction) => ['Gave its team a direction', ...settingLines(direction)],
    neverErase: ['mergeAuthority'],
  }),
  /** An agent is folded from its own events alone, so each is told when the rules above it change. */
  defineEvent({
    type: 'rules.inherited',
    writer: 'server',
    data: z.object({ defaults: settings, direction }),
    upgrade: null,
    facts: noFacts,
    fold({ state }, { data }) {
      const { config: profile } = state;
      if (profile) state.config = { ...profile, ...rulesOf(profile.own ?? profile.config, data) };
    },
    effects: { inherit: () => ({}) },
    progress: false,
    wakes: true,
    milestone: false,
    contact: 'none',
    text: 'json',
    sentence: ({ defaults, direction }) => [
      'The rules above it changed',
      ...settingLines(defaults),
      ...settingLines(direction),
    ],
    neverErase: ['defaults.mergeAuthority', 'direction.mergeAuthority'],
  }),
];
