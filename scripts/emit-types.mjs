// Writes dist/types. It also runs on Windows, under the machine's own Node, so it needs no shell and no library.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export function emitTypes() {
  const compiler = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));
  const project = fileURLToPath(new URL('../tsconfig.types.json', import.meta.url));
  execFileSync(process.execPath, [compiler, '-p', project], { stdio: 'inherit' });
}
