import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { projectRoot } from './sandbox.ts';

const conda = join(projectRoot, 'tools', 'conda');
const peers = join(projectRoot, 'tools', 'peers', 'node_modules');
const firstPresent = (paths) => paths.find((path) => existsSync(path));

/** A program that `.ci/run` installs from conda-forge, or else the machine's own. Tests of a missing one skip. */
export const findTool = (name) =>
  firstPresent(
    [...['programs', 'checkers'].map((prefix) => join(conda, prefix, 'bin')), ...process.env.PATH.split(delimiter)].map(
      (each) => join(each, name),
    ),
  );

export const tools = {
  pwsh: findTool('pwsh'),
  preCommit: findTool('pre-commit'),
  gitLfs: findTool('git-lfs'),
  shellcheck: findTool('shellcheck'),
  cargo: findTool('cargo'),
  pnpm: firstPresent([join(peers, 'pnpm', 'bin', 'pnpm.cjs')]),
  newestGit: firstPresent([join(conda, 'newest-git', 'bin', 'git')]),
  husky: firstPresent([join(peers, 'husky', 'bin.js')]),
  lefthook: firstPresent([join(peers, `lefthook-${process.platform}-${process.arch}`, 'bin', 'lefthook')]),
  prek: firstPresent([join(peers, '@j178', 'prek-linux-x64-gnu', 'prek')]),
};
