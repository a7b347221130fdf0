import { existsSync, lstatSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pause, snapshot } from '../../../support/git.ts';
import { canMount, createMounts } from '../../../support/mounts.ts';
import { tools } from '../../../support/tools.ts';
import { createPushable, gate, passed, refused } from './support.ts';

const running = (run) => ({ gate: { ...gate, run: `set -e; echo "$PWD" >> "$OUT/places"\n${run}` } });

/** Makes the worktree dirty, with a new commit to push. */
const dirty = (repo) => repo.diverge('src/a.txt', `committed ${repo.places().length}`, 'uncommitted');

test('git works there, ignores what was brought in, and cannot change the repository', async () => {
  const script = `{ git status --porcelain; git describe; git diff --name-only @{upstream}; git config my.key; } > "$OUT/seen"
git tag made; git config my.key changed; git commit -q --allow-empty -m Made`;
  const repo = await createPushable(running(script));
  await repo.git('config', 'my.key', 'mine');
  await dirty(repo);
  await repo.git('tag', '-am', 'Tag', 'v1');
  repo.write('node_modules/dependency/index.js', '');
  repo.write('.git/info/exclude', '.env\n');
  repo.write('.env', '');
  const head = await repo.git('rev-parse', 'HEAD');
  for (const attempt of [1, 2]) {
    expect(await repo.pushUntouched(['--dry-run']), `attempt ${attempt}`).toMatchObject(passed);
    expect(repo.readNote('seen')).toBe('v1\nsrc/a.txt\nmine\n');
  }
  expect([await repo.git('tag'), await repo.git('config', 'my.key'), await repo.git('rev-parse', 'HEAD')]).toEqual([
    'v1',
    'mine',
    head,
  ]);
});

test('what a hook did there is undone, apart from its ignored output', async () => {
  const script = `cat src/* > "$OUT/seen"; echo x >> built; cp built "$OUT/built"
echo edited > src/a.txt; echo stray > src/stray; echo staged > src/staged; git add src/staged; rm src/b.txt; eval "$HARM"`;
  const repo = await createPushable(running(script), { '.gitignore': 'built', 'src/b.txt': ' b' });
  await dirty(repo);
  for (const HARM of ['touch .git/index.lock', 'rm -rf .git', 'git init -q src/nested', '']) {
    expect(await repo.pushUntouched(['--dry-run'], { env: { HARM } })).toMatchObject(passed);
    expect(repo.readNote('seen')).toBe('committed 0 b');
  }
  expect(repo.readNote('built')).toBe('x\nx\nx\nx\n');
});

test('dirty and clean pushes can take turns', async () => {
  const repo = await createPushable();
  for (const [committed, uncommitted, exitCode] of [
    ['broken', 'fine', 1],
    ['fine', 'fine', 0],
    ['broken', 'broken', 1],
    ['fine', 'broken', 0],
  ]) {
    await repo.diverge('src/a.txt', committed, uncommitted);
    expect(await repo.pushUntouched(['HEAD'])).toMatchObject({ exitCode });
  }
  const [scratch] = repo.places();
  expect(repo.places()).toEqual([scratch, repo.root, repo.root, scratch]);
});

test('a damaged checkout is replaced', async () => {
  const repo = await createPushable();
  await repo.diverge('src/a.txt', 'broken', 'good');
  await repo.push();
  repo.write(join(repo.places()[0], '.git/index'), 'This is not an index, but it is long enough to be read as one.');
  for (const _ of [1, 2]) expect(await repo.push()).toMatchObject(refused(/scratch checkout without/));
  expect(repo.places()[2]).toBe(repo.places()[0]);
});

test('ignored .env files are there, and no copy of them is stored', async () => {
  const repo = await createPushable(running('cat .env* src/.env.local > "$OUT/seen"'), { '.gitignore': '.env*' });
  for (const name of ['.env', '.env.test', 'src/.env.local']) repo.write(name, `s3cret of ${name}\n`);
  await dirty(repo);
  expect(await repo.pushUntouched()).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('s3cret of .env\ns3cret of .env.test\ns3cret of src/.env.local\n');
  expect(JSON.stringify(snapshot(join(repo.state, 'checkouts')))).not.toContain('s3cret');
  rmSync(repo.path('.env.test'));
  await dirty(repo);
  expect(await repo.push()).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('s3cret of .env\ns3cret of src/.env.local\n');
});

test('build output is not brought in, and a failure names it', async () => {
  const repo = await createPushable(running('cat dist/main.js'), { '.gitignore': 'dist' });
  repo.write('dist/main.js', '');
  await dirty(repo);
  expect(await repo.push()).toMatchObject(refused(/lacks ignored files, such as dist\/\..*inPlace: true/));
});

test('a failure names the dot-folder that the hook missed, among many ignored files', async () => {
  const ignored = ['.DS_Store', '.a/x', '.b/x', '.c/x', '.svelte-kit/tsconfig.json'];
  const repo = await createPushable(running('cat .svelte-kit/tsconfig.json'), { '.gitignore': '.*\n!.gitignore' });
  for (const name of ignored) repo.write(name, '');
  await dirty(repo);
  expect(await repo.push()).toMatchObject(refused(/such as \.svelte-kit\/, \.a\/, \.b\/\..*inPlace: true/));
});

test('what an earlier commit built does not pass a later one, and checked caches stay', async () => {
  const script = `mkdir -p dist .mypy_cache node_modules/.tmp; ls .mypy_cache node_modules/.tmp > "$OUT/seen"
touch .mypy_cache/x node_modules/.tmp/app.tsbuildinfo; sh build.sh; cat dist/x.js`;
  const files = { '.gitignore': 'dist\n.mypy_cache\nnode_modules', 'build.sh': 'cp src/* dist', 'src/x.js': '' };
  const repo = await createPushable(running(script), files);
  repo.write('node_modules/a/x', '');
  for (const breakIt of [() => repo.stage('build.sh', 'true'), () => repo.git('rm', '-q', 'src/x.js')]) {
    await repo.stage('build.sh', files['build.sh']);
    await dirty(repo);
    expect(await repo.push()).toMatchObject(passed);
    await breakIt();
    await dirty(repo);
    expect(await repo.pushUntouched()).toMatchObject(refused(/dist\/x\.js.*scratch checkout/s));
    expect(repo.readNote('seen')).toBe('.mypy_cache:\nx\n\nnode_modules/.tmp:\n');
  }
});

test('tracked symlinks lead where they did, but never into the worktree, and git sees no change', async () => {
  const repo = await createPushable(running('{ cat shared/x src/far own; git status --porcelain; } > "$OUT/seen"'));
  repo.write('../shared/x', 'shared ');
  repo.write('../shared/y', 'other ');
  symlinkSync('../shared', repo.path('shared'));
  symlinkSync(repo.path('src/a.txt'), repo.path('own'));
  for (const [count, name, content] of [
    [0, 'x', 'shared'],
    [1, 'y', 'other'],
  ]) {
    rmSync(repo.path('src/far'), { force: true });
    symlinkSync(`../../../${basename(dirname(repo.root))}/shared/${name}`, repo.path('src/far'));
    await repo.commitAll();
    await dirty(repo);
    expect(await repo.pushUntouched()).toMatchObject(passed);
    expect(repo.readNote('seen')).toBe(`shared ${content} committed ${count}`);
  }
  expect(new Set(repo.places()).size).toBe(1);
});

test("no variable lets a hook write over the person's build, and neither does ../build", async () => {
  const script = `find "$SITE" "$ALIAS" ../build -type f > "$OUT/seen"
for file in "$SITE/x" "$ALIAS/x" "$BUNDLE" "$REPORT" "$NEW" "\${FLAGS#*=}" "$PROGRAMS/app" ../build/x; do echo gate > "$file"; done`;
  const repo = await createPushable(running(script), { '.gitignore': 'dist\n_site\n*.xml\nbin\npublic' });
  for (const name of ['_site/x', 'public/x', 'dist/x', 'dist/y', 'report.xml', 'bin/app', '../build/x'])
    repo.write(name, 'mine', name === 'bin/app' ? 0o755 : 0o644);
  symlinkSync(repo.root, repo.note('alias'));
  const env = {
    SITE: repo.path('_site'),
    ALIAS: repo.note('alias/public'),
    BUNDLE: repo.path('dist/x'),
    REPORT: repo.path('report.xml'),
    NEW: repo.path('new.txt'),
    FLAGS: `-v --out=${repo.path('dist/y')}`,
    PROGRAMS: repo.path('bin'),
  };
  for (const _ of [1, 2]) {
    await dirty(repo);
    expect(await repo.pushUntouched([], { env })).toMatchObject(passed);
    expect([repo.readNote('seen'), repo.read('../build/x')]).toEqual(['', 'mine']);
  }
});

test('ignored inputs that variables name still serve, and no copy of them is kept', async () => {
  const script = `mkdir -p dist; printf '#!/bin/sh\\necho built' > dist/app; chmod +x dist/app
{ cat "$CREDENTIALS"; "$TOOLS/bin/lint"; "$JAVA_HOME/java"; helper; app; } > "$OUT/seen"`;
  const repo = await createPushable(running(script), { '.gitignore': 'my keys\ntools\n.jdk\n.bin\ndist' });
  repo.write('my keys/key.json', 's3cret\n');
  for (const name of ['tools/bin/lint', '.jdk/java', '.bin/helper', 'dist/app'])
    repo.write(name, `#!/bin/sh\necho ${name}`, 0o755);
  const env = {
    CREDENTIALS: repo.path('my keys/key.json'),
    TOOLS: repo.path('tools'),
    JAVA_HOME: repo.path('.jdk'),
    PATH: [repo.path('.bin'), repo.path('dist'), repo.env.PATH].join(':'),
  };
  await dirty(repo);
  expect(await repo.pushUntouched([], { env })).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('s3cret\ntools/bin/lint\n.jdk/java\n.bin/helper\nbuilt\n');
  expect(JSON.stringify(snapshot(join(repo.state, 'checkouts')))).not.toContain('s3cret');
});

test('dependencies follow each install, and their caches and generated files are not shared', async () => {
  const script = `cat node_modules/*/lib/* vendor/autoload.php vendor/composer/* > "$OUT/seen"
mkdir -p node_modules/.cache; echo gate | tee node_modules/.cache/x node_modules/.prisma/client vendor/composer/map`;
  const repo = await createPushable(running(script), { '.gitignore': 'node_modules\nvendor' });
  const files = ['node_modules/a/lib/1', 'node_modules/.cache/x', 'node_modules/.prisma/client'];
  for (const name of [...files, 'vendor/autoload.php', 'vendor/composer/map']) repo.write(name, `${name.at(-1)}`);
  const see = async () => {
    await dirty(repo);
    expect(await repo.pushUntouched()).toMatchObject(passed);
    return repo.readNote('seen');
  };
  expect(await see()).toBe('1pp');
  repo.write('node_modules/a/lib/2', '2');
  repo.write('node_modules/b/lib/3', '3');
  repo.write('vendor/autoload.php', 'P');
  expect(await see()).toBe('123Pp');
  rmSync(repo.path('node_modules/a'), { recursive: true });
  rmSync(join(repo.places()[0], 'node_modules/b/lib/3'));
  expect(await see()).toBe('3Pp');
});

test('nothing is brought in over what the commit tracks, or through its symlinks', async () => {
  const repo = await createPushable(running('cat vendor/x > "$OUT/seen"'));
  repo.write(repo.note('outside/node_modules/precious'), 'precious');
  repo.write('vendor/x', 'tracked');
  symlinkSync(repo.note('outside'), repo.path('app'));
  await repo.commitAll();
  await repo.git('branch', 'side');
  await repo.git('reset', '-q', '--hard', 'HEAD~');
  repo.write('.gitignore', 'vendor\nnode_modules');
  for (const name of ['vendor/x', 'app/node_modules/y']) repo.write(name, 'installed');
  for (const [branch, seen] of [
    ['main', 'installed'],
    ['side', 'tracked'],
    ['main', 'installed'],
  ]) {
    await dirty(repo);
    expect(await repo.pushUntouched([branch])).toMatchObject(passed);
    expect(repo.readNote('seen')).toBe(seen);
  }
  expect(Object.keys(snapshot(repo.note('outside')))).toEqual(['node_modules/precious']);
});

test("variables that name the worktree's files name the checkout's, and a neighbour is still beside it", async () => {
  const repo = await createPushable(running('{ show; cat "$SOURCE" ../shared/x; } > "$OUT/seen"'));
  repo.write('bin/show', '#!/bin/sh\necho committed', 0o755);
  await repo.commitAll();
  await dirty(repo);
  repo.write('bin/show', '#!/bin/sh\necho uncommitted');
  repo.write('../shared/x', ' shared');
  const env = { PATH: `${repo.path('bin')}:${repo.env.PATH}`, SOURCE: repo.path('src/a.txt') };
  expect(await repo.push([], { env })).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('committed\ncommitted 0 shared');
});

test('an ignored folder of tools that was on PATH at install still serves', async () => {
  const repo = await createPushable(running('lint'), { '.gitignore': 'tools' });
  repo.write('tools/lint', '#!/bin/sh\n! grep -r broken src', 0o755);
  await repo.agenthooks(['install'], { env: { PATH: `${repo.path('tools')}:${repo.env.PATH}` } });
  await repo.diverge('src/a.txt', 'broken', 'good');
  expect(await repo.push()).toMatchObject(refused(/a\.txt:broken/));
});

test('Ctrl-C ends the push, starts no hook for its other commits, and frees the checkout', async () => {
  const repo = await createPushable(running(pause));
  await dirty(repo);
  await repo.git('branch', 'side');
  await repo.diverge('src/b.txt', 'more');
  const pushing = repo.push(['main', 'side'], { detached: true });
  await repo.waitForNote('started');
  process.kill(-pushing.pid, 'SIGINT');
  expect((await pushing).all).toContain('interrupted');
  repo.write(repo.note('proceed'), '');
  expect(repo.places()).toHaveLength(1);
  expect(await repo.push(['main', 'side'])).toMatchObject(passed);
  expect(repo.listKept()).toHaveLength(1);
});

test('a submodule is at the pushed commit, and without that commit the hook says what it judged', async () => {
  const repo = await createPushable({
    gate: { ...gate, files: '*.txt', run: `${gate.run} --include='*.txt' && git -C src/lib diff --quiet` },
  });
  const library = repo.note('library');
  await repo.git('init', '-q', library);
  repo.write(join(library, 'b.txt'), 'broken');
  await repo.git('-C', library, 'add', '.');
  await repo.git('-C', library, 'commit', '-qm', 'Broken');
  await repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'src/lib');
  await repo.diverge('src/a.txt', 'new');
  repo.write('src/lib/b.txt', 'good');
  expect(await repo.pushUntouched()).toMatchObject(refused(/b\.txt:broken.*scratch checkout/s));
  await repo.git('-C', 'src/lib', 'commit', '-qam', 'Mend');
  expect(await repo.push()).toMatchObject(refused(/b\.txt:broken/));
  await repo.commitAll();
  repo.write('src/lib/b.txt', 'broken');
  expect(await repo.pushUntouched()).toMatchObject(passed);

  await repo.git('-C', 'src/lib', 'checkout', '.');
  await repo.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},src/lib`);
  await repo.diverge('src/a.txt', 'newer');
  const said = expect.stringMatching(/judged the worktree as it stands.*no scratch checkout could be made/);
  expect(await repo.push()).toMatchObject({ exitCode: 0, all: said });
});

test.runIf(tools.gitLfs)('a file in git-lfs has its content', async () => {
  const repo = await createPushable(running('cat big.bin > "$OUT/seen"; git diff --quiet'));
  repo.env.PATH += `:${dirname(tools.gitLfs)}`;
  await repo.git('lfs', 'install', '--local', '--skip-repo');
  await repo.git('lfs', 'track', '*.bin');
  await repo.git('add', '.gitattributes');
  await repo.diverge('big.bin', 'committed', 'uncommitted');
  expect(await repo.pushUntouched()).toMatchObject(passed);
  expect(repo.readNote('seen')).toBe('committed');
});

test.runIf(tools.newestGit)('it works with the newest git, in a repository with reftable and SHA-256', async () => {
  const repo = await createPushable(running('git log -1 --format=%D > "$OUT/seen"; ! grep -r broken src'));
  repo.env.PATH = `${dirname(tools.newestGit)}:${repo.env.PATH}`;
  for (const path of [repo.path('.git'), repo.note('remote')]) rmSync(path, { recursive: true });
  await repo.git('init', '-q', '--object-format=sha256', '--ref-format=reftable');
  await repo.git('init', '-q', '--object-format=sha256', '--bare', repo.note('remote'));
  await repo.git('remote', 'add', 'origin', repo.note('remote'));
  await repo.agenthooks(['install']);
  await repo.commitAll();
  await repo.diverge('src/a.txt', 'broken', 'good');
  expect(await repo.pushUntouched(['main'])).toMatchObject(refused(/a\.txt:broken.*scratch checkout without/s));
  expect(repo.readNote('seen')).toBe('HEAD -> main\n');
});

test('pushes at once get a checkout each, from one worktree or from two', async () => {
  const repo = await createPushable(running(`${pause}; ! grep -r broken src`));
  await repo.git('worktree', 'add', '-q', '../linked');
  await repo.git('switch', '-qc', 'broken');
  await repo.diverge('src/a.txt', 'broken');
  await repo.git('switch', '-q', 'main');
  await dirty(repo);
  const pushes = [
    repo.push(['broken']),
    repo.push(['main']),
    repo.push(['broken:other'], { cwd: repo.path('../linked') }),
  ];
  await vi.waitFor(() => expect(new Set(repo.places()).size).toBe(3), { timeout: 60_000 });
  repo.write(repo.note('proceed'), '');
  expect((await Promise.all(pushes)).map(({ exitCode }) => exitCode)).toEqual([1, 0, 1]);
});

test("a linked worktree still borrows the main checkout's tools", async () => {
  const repo = await createPushable(running('lint'), { '.gitignore': 'node_modules' });
  repo.write('node_modules/.bin/lint', '#!/bin/sh\n! grep -r broken src', 0o755);
  await repo.diverge('src/a.txt', 'broken');
  await repo.git('worktree', 'add', '-q', '../linked');
  repo.write('../linked/src/a.txt', 'good');
  expect(await repo.push(['linked'], { cwd: repo.path('../linked') })).toMatchObject(refused(/a\.txt:broken/));
});

test.runIf(canMount).each([
  ['read-only', 'mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"'],
  ['full', 'mkdir "$1/checkouts"; mount -t tmpfs -o size=16k full "$1/checkouts"'],
  ['too small for one file', 'mkdir "$1/checkouts"; mount -t tmpfs -o size=512k full "$1/checkouts"'],
])('where the state is %s, a temporary checkout serves', async (_, script) => {
  const repo = await createPushable({ gate }, { large: 'x'.repeat(1_000_000) });
  await repo.diverge('src/a.txt', 'broken', 'good');
  const [enter, ...args] = await createMounts(repo, script, repo.state);
  expect(await repo.run(enter, [...args, 'git', 'push'], { all: true })).toMatchObject(
    refused(/scratch checkout without/),
  );
  expect(repo.places()).toEqual([expect.stringContaining(repo.env.TMPDIR)]);
  expect(existsSync(repo.places()[0])).toBe(false);
});

test.runIf(canMount)('dependencies on another disk are copied, and an edit of one is followed', async () => {
  const repo = await createPushable(running('cat node_modules/a/x > "$OUT/seen"'), { '.gitignore': 'node_modules' });
  const [enter, ...args] = await createMounts(
    repo,
    'mkdir "$1"; mount -t tmpfs other "$1"',
    join(repo.state, 'checkouts'),
  );
  for (const content of ['first', 'second']) {
    repo.write('node_modules/a/x', content);
    await dirty(repo);
    expect(await repo.run(enter, [...args, 'git', 'push'])).toMatchObject(passed);
    expect([repo.readNote('seen'), lstatSync(repo.path('node_modules/a/x')).nlink]).toEqual([content, 1]);
  }
});

test.each([
  ['yarn', '.pnp.cjs', /Plug'n'Play/],
  ['poetry run', 'unused', /poetry keeps its environment/],
])(
  'under `%s`, whose packages cannot be brought in, the hook says that it judged the worktree',
  async (command, file, reason) => {
    const repo = await createPushable(running(`: ${command} test`), { '.gitignore': file });
    repo.write(file, '');
    await dirty(repo);
    expect(await repo.push()).toMatchObject({ exitCode: 0, all: expect.stringMatching(reason) });
    expect(repo.places()).toEqual([repo.root]);
  },
);

test('a checkout goes after a week without use, and on uninstall, and takes no dependency with it', async () => {
  const repo = await createPushable({ gate }, { '.gitignore': 'node_modules\n.env' });
  for (const name of ['node_modules/a/x', '.env']) repo.write(name, 'mine');
  const prune = () =>
    repo.agenthooks(['run', 'pre-push', '--all-files'], { env: { AGENTHOOKS_TEST_LIMITS: 'pruneIntervalMs=0' } });
  await dirty(repo);
  await repo.push();
  await prune();
  expect(repo.listKept()).toEqual([expect.stringMatching(/-1$/)]);
  const longAgo = new Date(Date.now() - 8 * 86_400_000);
  utimesSync(join(repo.state, 'checkouts', repo.listKept()[0]), longAgo, longAgo);
  await prune();
  await vi.waitFor(() => expect(repo.listKept()).toEqual([]), { timeout: 60_000 });
  await dirty(repo);
  await repo.push();
  expect(repo.listKept()).toHaveLength(1);
  await repo.agenthooks(['uninstall']);
  expect([repo.listKept(), repo.read('node_modules/a/x'), repo.read('.env')]).toEqual([[], 'mine', 'mine']);
});
