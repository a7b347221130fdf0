// npm runs this for `npm ci`, `npm pack` and an install from a git URL, under whatever Node it finds. It only builds.
import { cpSync, existsSync } from 'node:fs';
import { emitTypes } from './emit-types.mjs';

if (!existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
  fail(
    'its dev dependencies are not installed. In a checkout, run `npm ci`. To install globally, `npm pack` it first.',
  );
}
if (process.platform === 'win32') {
  // A teammate there gets no hooks, but must still be able to install the project, and to type-check its module hooks.
  cpSync(new URL('windows-stand-in.mjs', import.meta.url), new URL('../dist/agenthooks', import.meta.url));
  emitTypes();
  console.error('agenthooks needs WSL on Windows. dist/agenthooks only says so.');
} else if (Number.parseInt(process.versions.node, 10) < 24) {
  fail(
    `it needs Node 24. This is Node ${process.versions.node} on ${process.platform} ${process.arch}, and the optional dependency that brings Node 24 is not installed or does not exist for it.`,
  );
} else await import('../build.mjs');

/** @param {string} reason */
function fail(reason) {
  console.error(`agenthooks cannot be built: ${reason}`);
  process.exit(1);
}
