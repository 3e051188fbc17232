import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { buildProgram } from './program.ts';
import { printable } from './terminal/printable.ts';

// V8 would let each heap reach four times what is alive. Node's own option is a hard limit, which ends the process.
setFlagsFromString('--heap-growing-percent=50');
// V8 would take a batch of events for long-lived data, and make such objects in the old heap from then on.
setFlagsFromString('--no-allocation-site-pretenuring');
// V8 would compile the fold again each time that one of its lists is first seen empty, full or made by `map`.
setFlagsFromString('--no-turbo-inline-array-builtins');

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`muster: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

try {
  await buildProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    // A connection refused on several addresses comes as an AggregateError with no message of its own.
    const { message } = error instanceof AggregateError && !error.message ? error.errors[0] : (error as Error);
    console.error(`muster: ${String(message).split('\n').map(printable).join('\n')}`);
    process.exitCode = 1;
  }
}
