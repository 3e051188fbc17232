import { readChain, spreadRules } from '@muster/db';
import {
  countChars,
  type Direction,
  direction,
  LIMITS,
  type Settings,
  type Warning,
  withoutUnset,
} from '@muster/domain';
import { clip, toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { teamSettings } from '../../rules/explain-rules.ts';
import { defineTool } from '../tool.ts';

const SHOWN_BYTES = 1000;

const reply = z.object({
  direction,
  inForce: direction.describe('For a direct report with no settings of its own'),
  warnings: warningList,
});

const shown = ({ instructions, mergeAuthority, enforceAuthority, maxCostUsd, maxTokens }: Settings): Direction => ({
  instructions: clip(instructions, SHOWN_BYTES),
  mergeAuthority,
  enforceAuthority,
  maxCostUsd,
  maxTokens,
});

function warningsOf({ instructions: _, ...asked }: Direction, inForce: Settings): Warning[] {
  const overruled = (Object.keys(asked) as (keyof typeof asked)[]).filter(
    (key) => asked[key] !== undefined && asked[key] !== (inForce[key] ?? false),
  );
  const warnings: Warning[] = [];
  if (overruled.length > 0) {
    const message = `A direction can only tighten the rules, so ${overruled.join(' and ')} will be as inForce says. The owner loosens a rule with \`muster config\`.`;
    warnings.push({ code: 'cannot_loosen', message });
  }
  if (countChars(inForce.instructions ?? '') > LIMITS.instructionChars) {
    const message = `With those from above, the instructions pass ${LIMITS.instructionChars} characters, and a coding client may cut their end. Shorten yours.`;
    warnings.push({ code: 'instructions_too_long', message });
  }
  return warnings;
}

export const setDirection = defineTool({
  name: 'set_direction',
  description:
    "Set standing rules for your whole team, present and future. They only tighten the owner's. A field left out stays as it was.",
  input: direction.extend({ clear: z.array(direction.keyof()).optional() }),
  reply,
  effect: 'orders',
  async run({ clear = [], ...asked }, { workspace, leadId, warnings }) {
    const given = await workspace.appender.command(async (locked, record) => {
      const before = (await readChain(locked, workspace.id, leadId))[0]?.direction ?? {};
      const cleared = Object.fromEntries(clear.map((key) => [key, undefined]));
      const data: Direction = withoutUnset({ ...before, ...cleared, ...withoutUnset(asked) });
      if (JSON.stringify(data) !== JSON.stringify(before)) await record(leadId, { type: 'direction.set', data });
      return data;
    });
    await spreadRules(workspace.db, workspace.id, leadId);
    const inForce = teamSettings(await readChain(workspace.db, workspace.id, leadId));
    const result = { direction: shown(given), inForce: shown(inForce) };
    return toJson(reply, withWarnings(result, [...warnings, ...warningsOf(asked, inForce)]));
  },
});
