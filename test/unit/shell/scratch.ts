import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const project = {
  '.env': 'API_KEY=hunter2\n',
  '.env.example': 'API_KEY=\n',
  '.gitignore': '.env\ndist/\n',
  '.git/HEAD': '',
  'home/.profile': '',
  'a.txt': 'one\n',
  'b.txt': 'two\n',
  'my file.md': 'three\n',
  list: 'a.txt\nb.txt\n',
  'src/app.js': 'process.env.API_KEY // TODO\n',
  'src/lib/util.js': 'export {}\n',
  'src/lib/old.log': 'log\n',
  'dist/out.js': 'built\n',
};

/** A directory of these files, which lasts as long as the test. */
export function createScratch(files: Record<string, string> = project) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'shell-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}
