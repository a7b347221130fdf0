// Builds dist/agenthooks from four bundles. What src/entry.ts imports statically goes into the V8 start-up snapshot.
// What it reaches through `import()` goes into the lazy bundle, the largest libraries into another, and the built-in
// checks into a third. Each is compiled only when a call needs it. The steps are in scripts/build/.
import manifest from './package.json' with { type: 'json' };
import { buildExecutable } from './scripts/build/executable.ts';
import { emitTypes } from './scripts/emit-types.mjs';

await buildExecutable({ root: import.meta.dirname, version: manifest.version });
emitTypes();
