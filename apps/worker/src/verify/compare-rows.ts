import type { ViewRows } from '@muster/db';
import { SECTIONS } from '@muster/domain';
import { fieldsOf, RICH_RUNGS, unpackCard, unpackPulse } from '@muster/payload';
import { type Difference, differences } from './differences.ts';

interface Cell {
  instanceId: string;
  field: string;
  text: string;
  read(text: string): unknown;
}

const readPulse = (text: string): unknown => unpackPulse(JSON.parse(text));

function readCard(text: string): unknown {
  const { notes, summary } = unpackCard(text);
  return {
    ...notes,
    ...Object.fromEntries(SECTIONS.map((section, index) => [section, fieldsOf(summary[index] ?? '')])),
  };
}

function cellsOf({ summaries, sections, facts, failures }: ViewRows): Map<string, Cell> {
  const cells = new Map<string, Cell>();
  function add(instanceId: string, field: string, text: string, read: Cell['read'] = JSON.parse): void {
    cells.set(`${instanceId}\0${field}`, { instanceId, field, text, read });
  }
  for (const [id, pulse, card, core] of summaries) {
    add(id, 'summary.pulse', pulse, readPulse);
    add(id, 'summary.card', card, readCard);
    add(id, 'summary.core', core);
  }
  for (const [id, section, state, ...rungs] of sections) {
    add(id, `sections.${section}.state`, state);
    for (const [index, rung] of RICH_RUNGS.entries())
      add(id, `sections.${section}.${rung}`, rungs[index] ?? '', fieldsOf);
  }
  for (const [id, key, value] of facts) add(id, `facts.${key}`, value);
  // An error's wording may change with Node's version, so only that there was one is compared.
  for (const { instanceId, position } of failures) add(instanceId, `failures.${position}`, 'true');
  return cells;
}

/** A text too damaged to parse stands for itself. */
function contentOf(cell: Cell | undefined): unknown {
  try {
    return cell?.read(cell.text);
  } catch {
    return cell?.text;
  }
}

export function compareRows(live: ViewRows, replayed: ViewRows): Difference[] {
  const [stored, wanted] = [cellsOf(live), cellsOf(replayed)];
  const found = [...new Map([...wanted, ...stored])].flatMap(([key, { instanceId, field }]) => {
    const [one, other] = [stored.get(key), wanted.get(key)];
    return one?.text === other?.text ? [] : differences(instanceId, field, contentOf(one), contentOf(other));
  });
  return found.sort((one, other) => one.instanceId.localeCompare(other.instanceId));
}
