import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Project } from '../../scripts/build/esbuild.ts';

const realFiles = ['src/system/lazy-bundle.ts', 'src/system/stack-trace.ts'];

/** A small project for the real build, with the product's own loader and stack traces. */
export function createProject(files: Record<string, string>): Project {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'ah-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const copies = realFiles.map((path) => [path, readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')]);
  for (const [path, text] of Object.entries<string>({ ...Object.fromEntries(copies), ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return { root, version: '1.0.0' };
}
