import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

const peers = join(projectRoot, 'tools/peers/node_modules');
export const husky = join(peers, 'husky/bin.js');
export const lefthook = join(peers, `lefthook-${process.platform}-${process.arch}/bin/lefthook`);
export const hasPeers = existsSync(husky) && existsSync(lefthook);

/** A sandbox with these files. An object is written as JSON, and a text that starts with `#!` is executable. */
export async function createProject(files, options?) {
  const box = await createSandbox(options);
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    box.write(name, text, text.startsWith('#!') ? 0o755 : undefined);
  }
  const log = join(box.home, 'log');
  return {
    ...box,
    /** Also checks that `install` accepts what was written. */
    init: async (...flags) => {
      const report = JSON.parse((await box.agenthooks(['init', '--json', ...flags], { reject: true })).stdout);
      expect(await box.agenthooks(['install', '--dry-run'])).toMatchObject({ exitCode: 0, stderr: '' });
      return { ...report, hooks: parse(box.read('agenthooks.yaml')).hooks };
    },
    commit: async (message = 'Test') => {
      await box.git('add', '-A');
      return box.run('git', ['commit', '-qm', message], { all: true });
    },
    /** What `logger` programs and `>> ~/log` wrote since the last call. */
    takeLog: () => {
      const lines = box.exists(log) ? box.read(log).split('\n').slice(0, -1) : [];
      box.write(log, '');
      return lines.sort();
    },
  };
}

export const logger = '#!/bin/sh\necho "$(basename "$0") $*" >> ~/log\n';
