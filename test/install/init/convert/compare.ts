// Plays the same commits and pushes under another hook tool, and again after `init --convert`.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../../../support/sandbox.ts';
import { createProject, husky, lefthook } from '../support.ts';

const programs =
  `npm npx pnpm yarn bunx prettier eslint stylelint biome tsc vitest jest commitlint cspell ruff mypy pytest
  gofmt go golangci-lint cargo rubocop shellcheck gitleaks build deps notify check`.split(/\s+/);
const sources = `a.js src/a.ts src/b.js src/deep/c.js src/gen.js src/style.css web/src/d.js web/e.ts api/f.py api/g.go
  lib/h.rs lib/i.rb docs/j.md NOTES.MD k.yml l.yaml Dockerfile`.split(/\s+/);
const content = (first, last = 'last') => `${first}\n${'-\n'.repeat(8)}${last}\n`;

/** Each does some work in git, and gives the git command whose hooks are compared. */
const moves = {
  async commit({ write, git }, { isWhole }) {
    for (const file of [...sources, 'src/a b.js']) write(file, content('ugly'));
    write('bin/run.sh', content('ugly'), 0o755);
    write('logo.png', '\0ugly\n');
    await git('add', '-A');
    if (!isWhole) write('src/a.ts', content('ugly', 'unstaged'));
    return ['commit', '-m', 'Many files'];
  },
  async one({ write }) {
    write('src/a.ts', content('ugly again', 'unstaged'));
    return ['commit', '-am', 'One file'];
  },
  async docs({ write }) {
    write('docs/j.md', content('ugly docs'));
    return ['commit', '-m', 'Docs', 'docs/j.md'];
  },
  async deletion({ git }) {
    await git('rm', '-q', 'src/b.js');
    return ['commit', '-m', 'Deletion'];
  },
  async branch({ write, quietly }) {
    await quietly('switch', '-c', 'feature/a/b');
    write('a.js', content('ugly feature'));
    return ['commit', '-am', 'Feature'];
  },
  async merge({ write, quietly }) {
    await quietly('switch', '-c', 'side');
    write('src/b.js', content('side'));
    await quietly('commit', '-am', 'Side');
    await quietly('switch', '-');
    await quietly('merge', '--no-ff', '--no-commit', 'side');
    write('src/b.js', content('ugly merged'));
    return ['commit', '-am', 'Merge'];
  },
  async rebase({ write, quietly }) {
    await quietly('-c', 'sequence.editor=echo break >>', 'rebase', '-i', '--autostash', 'HEAD');
    write('a.js', content('ugly in a rebase'));
    return ['commit', '-am', 'Rebasing'];
  },
  amend: async () => ['commit', '--amend', '-m', 'Reworded'],
  checkout: async () => ['switch', '-c', 'other'],
  push: async () => ['push', 'origin', 'HEAD'],
};

/**
 * A case has its `files`, and `moves`: names from above, each with `!program` if that program is to fail. Where some
 * programs run at once, `ordered` names those whose order is fixed. `isWhole` leaves no file partly staged.
 * `isSetOfFiles` is for a list of globs, whose files lefthook passes glob by glob, and we in git's order.
 */
export async function compare(setup) {
  const box = await createProject({
    ...Object.fromEntries(sources.map((file) => [file, content('first')])),
    ...setup.files,
  });
  const bin = join(box.base, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const name of programs) symlinkSync(join(import.meta.dirname, 'stand-in.sh'), join(bin, name));
  symlinkSync(join(projectRoot, 'tools/peers/node_modules/.bin/lint-staged'), join(bin, 'lint-staged'));
  Object.assign(box.env, { PATH: `${bin}:${box.env.PATH}`, ROOT: box.root, LEFTHOOK_BIN: lefthook, NO_COLOR: '1' });
  box.write('.git/info/exclude', '*-local.yml\n');
  await box.git('init', '-q', '--bare', '../remote');
  await box.git('remote', 'add', 'origin', '../remote');
  const isHusky = Object.keys(setup.files).some((name) => name.startsWith('.husky/'));
  await box.run(...(isHusky ? [process.execPath, [husky]] : [lefthook, ['install']]), { reject: true });
  const before = await play(box, setup);
  const report = JSON.parse((await box.agenthooks(['init', '--convert', '--json'], { reject: true })).stdout);
  await box.agenthooks(['install'], { reject: true });
  return { before, after: await play(box, setup), report };
}

async function play(box, setup) {
  const quietly = (...args) => box.git('-c', 'core.hooksPath=/dev/null', ...args);
  await box.commitAll();
  await quietly('push', '-qfu', 'origin', 'main');
  const base = await box.git('rev-parse', 'HEAD');
  const outcomes = [];
  for (const move of setup.moves.split(' ')) {
    const [name, failing = ''] = move.split('!');
    const args = await moves[name]({ ...box, quietly }, setup);
    box.write(join(box.home, 'log'), '');
    const { failed, all } = await box.run('git', args, { all: true, env: { FAIL: failing } });
    const log = box
      .read(join(box.home, 'log'))
      .split('\n')
      .slice(0, -1)
      .map((line) =>
        setup.isSetOfFiles
          ? line
              .split(/ (?=<)/)
              .sort()
              .reverse()
              .join(' ')
          : line,
      );
    outcomes.push({
      move,
      failed,
      calls: log.filter((line) => !line.endsWith(' ends')).sort(),
      order: log.filter((line) => setup.ordered?.includes(line.split(' ')[0]) ?? true),
      shown: [...new Set(all.match(/[\w-]+ says \w+/g))].sort(),
      commit: await box.git('diff', '--binary', base, 'HEAD'),
      unstaged: box.read('src/a.ts').includes('unstaged'),
    });
  }
  const undo = `git rebase --quit; git checkout -qfB main ${base}; git clean -qfd; git branch -D side other feature/a/b
    git push -qf --prune origin 'refs/heads/*:refs/heads/*'`;
  await box.run('sh', ['-c', undo.replaceAll('git ', 'git -c core.hooksPath=/dev/null ')]);
  return outcomes;
}
