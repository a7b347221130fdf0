import { existsSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listDirectory, readRegularFile } from '../../system/files.ts';
import { namesOutput } from './build-output.ts';

const manifests = [
  'Cargo.toml',
  'go.mod',
  'go.work',
  'package.json',
  'pnpm-workspace.yaml',
  'pyproject.toml',
  'composer.json',
];

/**
 * Links what the project or a command names as `../name`, such as a path dependency, beside the checkout too. For build
 * output it makes an empty folder.
 */
export function linkNeighbours(root: string, worktree: string, commands: readonly string[]): void {
  const texts = [...commands, ...manifests.map((name) => readRegularFile(join(root, name)))];
  const names = new Set(texts.join('\n').match(/(?<=(?<![\w./])\.\.\/)\w[\w.-]*/g));
  for (const name of new Set([...names, ...listDirectory(dirname(root))]).difference(new Set([basename(root)]))) {
    const [original, link] = [join(dirname(worktree), name), join(dirname(root), name)];
    rmSync(link, { recursive: true, force: true });
    if (!names.has(name) || !existsSync(original)) continue;
    if (!namesOutput(name)) symlinkSync(original, link);
    else if (statSync(original).isDirectory()) mkdirSync(link);
  }
}
