#!/usr/bin/env node
// Takes the executable's place on Windows. npm reads the line above, and has the command run under Node.
const args = process.argv.slice(2);
console.error(
  'agenthooks: hooks need WSL, so none runs on Windows. To have them, run `npm ci` in a clone inside WSL, and work there.',
);
// A team's `prepare` script must not fail `npm install`. Anything else must not pass for a check that ran.
process.exitCode = args[0] === 'install' && !args.includes('--check') ? 0 : 1;
