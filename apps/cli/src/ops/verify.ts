import { shorten } from '@muster/domain';
import { type Difference, verifyWorkspace } from '@muster/worker';
import { withDatabase } from '../server/database.ts';
import { plural, thousands } from '../terminal/amounts.ts';
import { printable, printableJson } from '../terminal/printable.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';
import { chooseWorkspace } from './choose-workspace.ts';

const VALUE_CHARS = 80;

const shown = (value: unknown): string =>
  value === undefined ? 'nothing' : shorten(JSON.stringify(value), VALUE_CHARS);

const described = ({ instanceId, field, live, replayed }: Difference): string =>
  printable(`${instanceId || 'The workspace'}: ${field} holds ${shown(live)}; the log gives ${shown(replayed)}`);

export function verify({ workspace, json }: { workspace?: string; json?: boolean }): Promise<void> {
  return withDatabase(async (db, url) => {
    const { id, name } = await chooseWorkspace(db, workspace);
    const result = await withProgressBar('Verifying', (bar) =>
      verifyWorkspace(db, url, id, {
        onProgress: bar.update,
        onDifference(difference) {
          bar.clear();
          console.log(json ? printableJson(JSON.stringify(difference)) : described(difference));
        },
      }),
    );
    const { agents, position, eventsBehind, differences, gapAt } = result;
    const ok = differences === 0 && gapAt === undefined;
    if (json) console.log(printableJson(JSON.stringify({ workspace: name, ok, ...result })));
    if (gapAt !== undefined) throw new Error(`The log has no event at position ${gapAt}. Restore it from a backup.`);
    if (!ok)
      throw new Error(`Found ${plural(differences, 'difference')} from the log. \`muster rebuild --all\` mends them.`);
    if (json) return;
    const behind = eventsBehind > 0 ? ` ${plural(eventsBehind, 'later event')} had yet to be projected.` : '';
    console.log(
      `${printable(name)}: ${plural(agents, 'agent')} as the log has it, at position ${thousands(position)}.${behind}`,
    );
  });
}
