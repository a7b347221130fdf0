import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheckpoints } from '../../support/checkpoints.ts';
import { createRepository, fixBad, fixer, lines } from '../../support/git.ts';
import { sweep } from '../../support/sweep.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

// The hooks have steps, and so has each git call: before and after. The writer saves at one, and the kill comes at another.
const step = `step() {
  echo >> "$OUT/steps"; count=$(wc -l < "$OUT/steps")
  if [ $count -ge $SAVE_AT ] && rm "$OUT/will-save" 2>/dev/null; then eval "$SAVE"; echo "$1" > "$OUT/saved"; fi
  if [ $count -ge $KILL_AT ] && rm "$OUT/will-kill" 2>/dev/null; then
    pgrep -P $PPID -f 'list_run_processe[s]' > "$OUT/watcher"
    [ -z "$KILLS_WATCHER" ] || kill -9 $(cat "$OUT/watcher") 2>/dev/null
    kill -9 $PPID $$
  fi
}`;
const steppingGit = `#!/bin/sh
# Those calls are the shim's. Without its look-ahead, the executable makes every call itself.
[ "$1" = --no-optional-locks ] && exit 1
[ "$1" = config ] && exec /usr/bin/git "$@"
${step}
step git; /usr/bin/git "$@"; status=$?; step git
exit $status
`;

const steps = 14;
const never = 1000;
const scenario = fc.record({
  // The first is partly staged, and its writer has the unstaged work in its buffer. The second is wholly staged.
  file: fc.constantFrom('part.txt', 'part.txt', 'whole.txt'),
  saveAt: fc.noBias(fc.integer({ min: 1, max: steps })),
  savesByRename: fc.boolean(),
  typesAt: fc.constantFrom('top', 'end'),
  conflictsWithFix: fc.boolean(),
  passes: fc.boolean(),
  kill: fc.option(
    fc.record({
      at: fc.noBias(fc.integer({ min: 1, max: steps })),
      killsWatcher: fc.boolean(),
      afterwards: fc.constantFrom('nothing', 'stash', 'checkout', 'removal'),
    }),
    { freq: 2 },
  ),
});

test('with a second writer and kills, every saved version survives, and nothing unstaged is committed', async () => {
  const [base, other] = [lines('one', 'two'), `other\n${lines('one', 'two')}`];
  const repo = await createRepository(
    {
      fixer: { ...fixer, run: `. "$OUT/step"; step fixer; ${fixBad}; step fixer` },
      check: { on: 'pre-commit', run: '. "$OUT/step"; step check; $VERDICT' },
    },
    { 'part.txt': base, 'whole.txt': base },
  );
  repo.write(repo.note('step'), step);
  // Git puts its exec path first on the PATH of hooks.
  repo.write(repo.note('bin/git'), steppingGit, 0o755);
  await repo.git('checkout', '-qb', 'other');
  repo.write('part.txt', other);
  await repo.commitAll();
  await repo.git('checkout', '-q', 'main');
  const unfixed = (text) => text.replaceAll('good', 'bad');
  let round = 0;

  const property = fc.asyncProperty(scenario, async ({ file, saveAt, kill, passes, ...habits }) => {
    const branch = `round-${++round}`;
    const cwd = repo.note(branch);
    const git = (...args) => repo.git('-C', cwd, ...args);
    const readFiles = () => ['part.txt', 'whole.txt'].map((name) => readFileSync(join(cwd, name), 'utf8'));
    await repo.git('worktree', 'add', '-q', cwd);
    const staged = lines(`bad ${round}`, 'two');
    const unstaged = habits.conflictsWithFix
      ? lines(`bad ${round} unstaged`, 'two')
      : lines(`bad ${round}`, 'unstaged');
    for (const name of ['part.txt', 'whole.txt']) repo.write(join(cwd, name), staged);
    await git('add', '-A');
    repo.write(join(cwd, 'part.txt'), unstaged);
    const buffer = file === 'part.txt' ? unstaged : staged;
    const save = habits.typesAt === 'top' ? `typed\n${buffer}` : `${buffer}typed\n`;
    for (const name of ['steps', 'will-save', 'will-kill', 'saved', 'watcher']) repo.write(repo.note(name), '');
    repo.write(repo.note('buffer'), save);

    const env = {
      GIT_EXEC_PATH: repo.note('bin'),
      SAVE: habits.savesByRename ? `cp "$OUT/buffer" "$OUT/new"; mv "$OUT/new" ${file}` : `cat "$OUT/buffer" > ${file}`,
      SAVE_AT: String(saveAt),
      KILL_AT: String(kill?.at ?? never),
      KILLS_WATCHER: kill?.killsWatcher ? '1' : '',
      VERDICT: String(passes),
    };
    await repo.commit([], { cwd, env });
    await repo.run('rm', ['-f', repo.note('will-kill')]);
    const watcher = repo.readNote('watcher').trim();
    await waitUntil(() => !watcher || !isRunning(watcher));

    // What is in a file when the person stashes it, or removes the worktree by force, is theirs to put away.
    const places = kill && kill.afterwards !== 'nothing' ? readFiles() : [];
    if (kill && kill.afterwards !== 'nothing') await git('stash', '-q');
    if (kill?.afterwards === 'checkout') await git('checkout', '-q', '--detach', 'other');
    if (kill?.afterwards === 'removal') await repo.git('worktree', 'remove', cwd);
    if (existsSync(cwd)) {
      const before = readFiles();
      await repo.agenthooks(['status'], { cwd });
      if (kill && kill.afterwards !== 'nothing') expect(readFiles()).toEqual(before);
      places.push(...readFiles());
    }

    const committed = [await repo.show(`${branch}:part.txt`), await repo.show(`${branch}:whole.txt`)];
    places.push(...committed, ...readCheckpoints(repo).flatMap(({ files }) => files.map(({ content }) => content)));
    const savedIn = repo.readNote('saved').trim();
    // A save of the same file may replace the person's version before we have begun, but then it continues that version.
    const versions = savedIn ? [save, ...(file === 'part.txt' ? [] : [unstaged])] : [unstaged];
    for (const version of versions) expect(places.map(unfixed)).toContain(version);
    // The one save that cannot be told from a fix: of a wholly staged file, while a fixer is at work on it.
    if (file === 'whole.txt' && savedIn === 'fixer') committed.pop();
    expect(committed.join('')).not.toMatch(/unstaged|typed/);
  });
  await fc.assert(property, { seed: 15, numRuns: sweep({ whole: 120, quick: 10 }), endOnFailure: true });
});
