// Writes dist/types. It also runs on Windows, under the machine's own Node, so it needs no shell and no library.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export function emitTypes() {
  const [compiler, project] = ['../node_modules/typescript/bin/tsc', '../tsconfig.types.json'].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  execFileSync(process.execPath, [compiler, '-p', project], { stdio: 'inherit' });
}
