// npm runs this for `npm ci`, `npm pack` and an install from a git URL, under whatever Node it finds. It only builds.
import { existsSync } from 'node:fs';

if (!existsSync(new URL('../node_modules/esbuild', import.meta.url))) {
  fail(
    'its dev dependencies are not installed. In a checkout, run `npm ci`. To install globally, `npm pack` it first.',
  );
}
if (process.platform === 'win32' || Number.parseInt(process.versions.node, 10) < 24) {
  fail(
    `it needs Linux or macOS, and Node 24. This is Node ${process.versions.node} on ${process.platform} ${process.arch}, and the optional dependency that brings Node 24 is not installed or does not exist for it.`,
  );
}
await import('../build.mjs');

function fail(reason) {
  console.error(`agenthooks cannot be built: ${reason}`);
  process.exit(1);
}
