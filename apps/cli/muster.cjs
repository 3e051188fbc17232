#!/usr/bin/env node
// A hook runs at every tool call of every agent, so it skips the main program and all that it loads.
if (process.argv[2] === 'hook' && !process.argv.some((word) => word === '--help' || word === '-h'))
  require('@muster/pilot/hook-start');
else import('./main.js');
