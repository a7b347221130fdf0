import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { readCheckpoints } from './checkpoints.ts';
import { createSandbox } from './sandbox.ts';

/** A sandbox whose first commit holds these files and hooks. Hooks find a directory for their notes in `$OUT`. */
export async function createRepository(hooks, files = {}) {
  const box = await createSandbox();
  box.env.OUT = box.base;
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  await box.install({ hooks });
  await box.commitAll();
  const note = (name) => join(box.base, name);
  return {
    ...box,
    note,
    readNote: (name) => box.read(note(name)),
    waitForNote: (name) => vi.waitFor(() => expect(box.exists(note(name))).toBe(true), { timeout: 60_000 }),
    /** The files that `listFiles` hooks were given since the last call. */
    takeListed: () => {
      const listed = box.exists(note('listed')) ? box.read(note('listed')).split('\0').slice(0, -1) : [];
      box.write(note('listed'), '');
      return listed.sort();
    },
    commit: (args = [], options = {}) => box.run('git', ['commit', '-q', '-m', 'Test', ...args], options),
    show: async (object) => (await box.run('git', ['show', object], { stripFinalNewline: false })).stdout,
    status: () => box.git('status', '--porcelain'),
    stage: async (name, staged, unstaged?) => {
      box.write(name, staged);
      await box.git('--literal-pathspecs', 'add', '--', name);
      if (unstaged !== undefined) box.write(name, unstaged);
    },
    /** The content of every file in the checkpoints that a text names. */
    readNamed: (text) =>
      readCheckpoints(box)
        .filter(({ id }) => text.includes(id))
        .flatMap(({ files }) => files.map(({ content }) => content)),
  };
}

export const listFiles = `printf '%s\\0' {files} >> "$OUT/listed"`;
export const fixBad = `perl -pi -e 's/bad/good/' -- {files}`;
export const fixer = { on: 'pre-commit', files: '*.txt', run: fixBad, fix: true };

/** A text whose two ends are far enough apart to merge. */
export const lines = (first, last) => `${first}\n1\n2\n3\n4\n${last}\n`;

/** Shell that announces itself with the note `started`, and goes on when the note `proceed` appears. */
export const pause = 'touch "$OUT/started"; while [ -d "$OUT" ] && [ ! -e "$OUT/proceed" ]; do sleep 0.05; done';

/** Shell, for a hook, that kills the commit's run and its watcher, as a power cut would. */
export const killWithWatcher = 'pkill -9 -P $PPID -f "list_run_processe[s]"; kill -9 $PPID';

/** For tests of a tool that not every machine has. CI installs them all. */
export const hasProgram = (name) => existsSync(join('/usr/bin', name));

/** Every file and symlink outside `.git`, with its mode and bytes. */
export function snapshot(root, prefix = '') {
  const entries = {};
  for (const name of readdirSync(join(root, prefix)).filter((name) => name !== '.git')) {
    const path = join(prefix, name);
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) Object.assign(entries, snapshot(root, path));
    else if (stats.isSymbolicLink()) entries[path] = { link: readlinkSync(join(root, path)) };
    else entries[path] = { mode: stats.mode & 0o777, content: readFileSync(join(root, path), 'latin1') };
  }
  return entries;
}
