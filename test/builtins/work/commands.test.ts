// Commands here are only judged. Those that are also run stay inside the sandbox.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller, createWorker, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { readCheckpointed, readCheckpoints } from '../../support/checkpoints.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { watchWarmWorker } from '../../support/warm.ts';

async function setUp({ isDirty = true, provider = 'claude' } = {}) {
  const sandbox = await createSandbox();
  const { write } = sandbox;
  write('.gitignore', 'dist/\nnode_modules/\n.env\n*.log\ndata/\n');
  for (const name of ['src/app.js', 'src/util.js', 'docs/guide.md', '.env.example']) write(name, 'committed\n');
  await sandbox.install({ providers: provider, use: 'protect-work' });
  await sandbox.commitAll();
  for (const name of ['dist/app.js', 'node_modules/x/index.js', 'test.log']) write(name, 'built\n');
  if (isDirty) {
    write('src/app.js', "the person's edit\n");
    write('notes/plan.md', "the person's notes\n");
    write('.env', 'KEY=value\n');
  }
  const shell = (script) =>
    sandbox.run('sh', ['-c', `git() { command git -c core.hooksPath=/dev/null "$@"; }; ${script}`]);
  const agent = createWorker(sandbox, provider);
  const judge = async (command) => {
    const { reply, end } = await agent.begin(command);
    await end();
    return reply;
  };
  /** Lists the commands whose verdict is not the expected one. */
  const expectVerdicts = async ({ asked = [], silent = [] }) => {
    const wrong = [];
    for (const command of [...asked, ...silent]) {
      const reply = await agent.shell(command);
      if (decisionOf(reply) !== (asked.includes(command) ? 'ask' : undefined))
        wrong.push(`${command}: ${reasonOf(reply)}`);
    }
    expect(wrong).toEqual([]);
  };
  return { sandbox, agent, shell, judge, expectVerdicts };
}

const discards = ['git checkout -- .', 'git checkout src/app.js', 'git reset --hard', 'git clean -fdx'];

test("asks before a command loses the person's work, and says nothing in a clean tree", async () => {
  await (await setUp({ isDirty: false })).expectVerdicts({ silent: [...discards, 'rm -rf src', 'git restore .'] });
  await (await setUp()).expectVerdicts({
    asked: [
      ...discards,
      'rm -rf src',
      'rm -r notes',
      'rm src/*.js',
      'rm .env',
      'cp .env.example .env',
      'rm -rf .git',
      'rm -rf .git/objects/*',
      'find . -name "*.js" -delete',
      'find notes -type f | xargs rm',
      'rsync -a --delete docs/ src/',
      'mv notes old && rm -rf old',
      'cp src/app.js app.bak && git checkout . && git clean -f app.bak',
      'git diff --name-only | xargs git checkout',
      'git ls-files -m | xargs git restore',
      'bash -c "cd src; git restore app.js"',
      'git -c alias.undo=restore undo .',
      'git --git-dir=.git --work-tree=. reset --hard',
      'cd "$(some-tool)" && git reset --hard',
      'git diff | git apply -R',
      'git diff HEAD -- src | patch -p1 -R',
      'git diff > p && git apply -R p && rm p',
      'git archive HEAD | tar -x',
      'git show HEAD:src/app.js > src/app.js',
      'git status --porcelain | while read state file; do rm -f "$file"; done',
      'fd -e md -x rm',
      'git push -f',
      'git push origin +main',
      'git push --mirror',
      'git push origin --delete main',
      'git filter-branch --tree-filter "rm x" HEAD',
    ],
  });
});

test("a day's ordinary commands raise no question", async () => {
  const { sandbox, expectVerdicts } = await setUp();
  await expectVerdicts({
    silent: [
      'git restore --staged src/app.js',
      'git clean -fdX --dry-run',
      `rm -rf '${sandbox.root}/dist'`,
      'rm -rf node_modules dist coverage && npm ci',
      'rm -rf dist/* *.log',
      'rm -rf "dist/$(date +%s)"',
      'npm test > test.log 2>&1',
      'rm docs/*.md src/util.*',
      'find . -name "*.pyc" -delete',
      'find . -type d -name __pycache__ -exec rm -rf {} +',
      'find . -type d -empty -delete',
      'rm -f .git/index.lock',
      'rm -rf docs',
      'mkdir x && echo 1 > x/y && rm -rf x',
      'mv src/app.js src/main.js',
      'cp src/app.js "$TMPDIR/app.js" && git checkout src/app.js',
      'git checkout docs/guide.md',
      'git diff HEAD~1 HEAD | git apply -R',
      'git diff docs | git apply -R',
      'git diff --name-only --diff-filter=U | xargs git checkout --theirs',
      'git ls-files -d | xargs git checkout --',
      'rm -f "$(git rev-parse --git-dir)/index.lock"',
      'git checkout -b topic && git commit --amend --no-edit',
      'git rebase -i HEAD~3',
      'git rebase --abort',
      'git reset --soft HEAD~1',
      'git reset',
      'git stash && git reset --hard && git stash pop',
      'git add -A && git commit -m x && git reset --hard',
      'git branch --merged | grep -v main | xargs git branch -D',
      'git push --force-with-lease origin topic',
      'git gc --prune=now',
      'git clone https://example.com/x.git && cd x && git reset --hard v1 && cd .. && rm -rf x',
      'cd "$(mktemp -d)" && git init && git reset --hard',
      'echo "git reset --hard; rm -rf ~"',
    ],
  });
  expect(readCheckpoints(sandbox)).toEqual([]);
});

test('the warm worker answers an ordinary command', async () => {
  const { sandbox, agent } = await setUp();
  const warm = watchWarmWorker(sandbox);
  const commands = ['npm run build', 'git status', 'git commit -am x', 'git checkout main', 'git stash', 'git push'];
  commands.push('rm -rf missing', 'rm -rf "$TMPDIR/x" /tmp/missing-x', 'echo x > new.txt', 'ls > /dev/null');
  await agent.shell('true');
  await warm.ready();
  // The launcher learns which variables to send.
  for (let round = 0; round < 3; round++) await agent.shell(commands.join('; '));
  for (const command of commands) {
    const answers = warm.readAnswers();
    expect(await agent.shell(command)).toEqual({});
    expect(warm.readAnswers(), command).not.toBe(answers);
  }
});

test('outside the worktree, only temporary folders are free', async () => {
  const { sandbox, shell, expectVerdicts } = await setUp();
  sandbox.write(join(sandbox.home, 'papers/thesis.txt'), 'x');
  sandbox.write(join(sandbox.env.TMPDIR, 'scratch/file'), 'x');
  symlinkSync(join(sandbox.home, 'papers'), sandbox.path('link'));
  await shell('git init "$TMPDIR/clones/other"');
  await expectVerdicts({
    asked: [
      'rm -rf "$HOME/x"',
      'rm -rf ~',
      'rm ~/papers/*',
      'find ~/papers -delete',
      'cd .. && rm -rf *',
      'rm -rf /',
      'rm -rf link/',
      'rm -rf "$(some-tool)"',
      'rm -rf ~/papers/$(some-tool)',
      'rm -rf "$TMPDIR/clones"',
    ],
    silent: [
      'd=$(mktemp -d); rm -rf "$d"',
      'rm -rf "$TMPDIR/scratch"',
      'rm -rf /tmp/build-$$',
      'rm -rf /var/folders/ab/cd/T/build',
      'find /tmp -name "build-*.sock" -delete',
      'rm -rf link',
      'mkdir ~/try && rm -rf ~/try',
      'rm ~/papers/thesis.txt',
    ],
  });
  expect(readCheckpointed(sandbox, 'thesis.txt')).toEqual(['x']);
});

test('the agent may discard its own changes, after a checkpoint', async () => {
  const { sandbox, agent, judge } = await setUp();
  await agent.prompt();
  await agent.write('src/util.js', 'own\n');
  await agent.write('src/app.js', 'on top of the edit\n');
  expect(await judge('git checkout src/util.js')).toEqual({});
  expect(readCheckpointed(sandbox, 'src/util.js')).toEqual(['own\n']);
  expect(reasonOf(await judge('git checkout .'))).toMatch(/not this session's own: src\/app\.js\. .*git stash/);
  expect(decisionOf(await createCaller(sandbox, 'claude', 'another').shell('git checkout src/util.js'))).toBe('ask');
});

test('the person is told when a change that is known only by its time is discarded', async () => {
  const { sandbox, agent, judge } = await setUp({ isDirty: false });
  await agent.prompt();
  const { end } = await agent.begin('npm run generate');
  sandbox.write('src/util.js', 'generated\n');
  await end();
  const reply = await judge('git reset --hard');
  expect(decisionOf(reply)).toBeUndefined();
  await sandbox.git('reset', '--hard');
  await sandbox.agenthooks(/agenthooks (checkpoint restore \w+)/.exec(reply.systemMessage)[1].split(' '));
  expect(sandbox.read('src/util.js')).toBe('generated\n');
});

test('the agent may abort a merge that it started, but not over a resolution by the person', async () => {
  const { sandbox, agent, shell, judge } = await setUp({ isDirty: false });
  await shell(
    'git switch -c topic; echo 1 > src/app.js; git commit -am 1; git switch -; echo 2 > src/app.js; git commit -am 2',
  );
  await agent.prompt();
  await agent.run('git rebase topic');
  expect(await judge('git rebase --abort')).toEqual({});
  await agent.run('git rebase --abort; git merge topic');
  await agent.write('src/app.js', 'resolved by the agent\n');
  expect(decisionOf(await judge('git merge --abort'))).toBeUndefined();
  sandbox.write('src/app.js', 'resolved by the person\n');
  expect(decisionOf(await judge('git merge --abort'))).toBe('ask');
});

test('a named file is saved and let go, and so is what is asked about, staged versions included', async () => {
  const { sandbox, shell, expectVerdicts } = await setUp();
  await shell('echo staged > src/util.js; git add src/util.js; echo unstaged > src/util.js');
  await expectVerdicts({
    silent: ['rm notes/plan.md', 'echo x > src/app.js'],
    asked: ['git checkout HEAD src/util.js', 'rm .env'],
  });
  expect(readCheckpointed(sandbox).sort()).toEqual([
    'staged\n',
    "the person's edit\n",
    "the person's notes\n",
    'unstaged\n',
  ]);
});

test('asks about what a checkpoint cannot hold, but never about a rewrite', async () => {
  const { sandbox, expectVerdicts } = await setUp();
  sandbox.write('data/small.db', 'rows');
  await expectVerdicts({ silent: ['rm -rf data'] });
  expect(readCheckpointed(sandbox)).toEqual(['rows']);
  Object.assign(sandbox.env, { AGENTHOOKS_TEST_LIMITS: 'checkpointFileBytes=2', AGENTHOOKS_WARM: '0' });
  await expectVerdicts({
    asked: ['rm -rf data', 'rm notes/plan.md'],
    silent: ['rm -rf dist', 'echo x > notes/plan.md'],
  });
});

test('one file of unknown name may go after a checkpoint of all, and a folder may not', async () => {
  const { sandbox, agent } = await setUp();
  expect(await agent.shell('rm "report-$(some-tool).txt"')).toEqual({});
  expect(readCheckpointed(sandbox).sort()).toEqual(["the person's edit\n", "the person's notes\n"]);
  expect(reasonOf(await agent.shell('rm -r "report-$(some-tool)"'))).toContain('cannot be worked out');
});

test("the person's staged work counts while a stash is in conflict", async () => {
  const { shell, agent } = await setUp({ isDirty: false });
  await shell('echo 1 > src/app.js; git stash; echo 2 > src/app.js; git commit -am 2');
  await shell('echo 3 > src/util.js; git add src/util.js; git stash pop');
  expect(reasonOf(await agent.shell('git reset --hard'))).toContain('own: src/util.js.');
});

test('asks when the checkpoint fails', async () => {
  const { sandbox, agent } = await setUp();
  sandbox.write(join(sandbox.state, 'checkpoints'), 'not a folder');
  sandbox.write('.git/agenthooks/shelf.db/in-the-way', '');
  expect(reasonOf(await agent.shell('rm notes/plan.md'))).toContain('cannot save a checkpoint');
});

test('asks before a loss is made final, and before commits are left behind', async () => {
  const { shell, expectVerdicts } = await setUp({ isDirty: false });
  const expire = 'git reflog expire --expire=now --all';
  await expectVerdicts({ silent: [expire, 'git prune'] });
  await shell('git switch --detach; echo 1 > src/app.js; git commit -am left');
  await expectVerdicts({ asked: ['git switch main'], silent: ['git switch -c keep'] });
  await shell('git switch main');
  await expectVerdicts({ asked: [expire], silent: ['git gc', 'git gc --prune=now'] });
  await shell(expire);
  await expectVerdicts({ asked: ['git gc --prune=now', 'git prune'] });
  await shell('echo 2 > src/app.js; git stash; git stash apply');
  await expectVerdicts({ silent: ['git stash drop'] });
});

test("a glob's many matches are weighed together, and only they", async () => {
  const { sandbox, expectVerdicts } = await setUp();
  for (let index = 0; index < 30; index++)
    for (const kind of ['log', 'txt']) sandbox.write(`src/${index}.${kind}`, 'x');
  await expectVerdicts({ silent: ['rm src/*.log'], asked: ['rm src/*.txt', 'rm src/*.log src/a*'] });
});

test('a patch is a copy, and only branches whose upstream is gone are taken for such', async () => {
  const { sandbox, shell, expectVerdicts } = await setUp();
  await shell('git switch -c topic; git commit --allow-empty -m topic; git switch main');
  const prune = "git branch -vv | awk '/: gone]/ {print $1}' | xargs git branch -D";
  await expectVerdicts({ silent: [prune, 'git diff > p && git checkout . && git apply p && rm p'] });
  expect(readCheckpointed(sandbox)).toEqual(["the person's edit\n"]);
  await shell(
    'git remote add origin .; git config branch.topic.remote origin; git config branch.topic.merge refs/heads/x',
  );
  await shell('git fetch origin main');
  await expectVerdicts({
    silent: ['git fetch origin main:topic'],
    asked: ['git fetch origin +main:topic', prune, 'git diff --stat > p && git checkout .'],
  });
});

test('sees work in a submodule', async () => {
  const { sandbox, shell, expectVerdicts } = await setUp({ isDirty: false });
  await shell(
    'git clone . ../library; git -c protocol.file.allow=always submodule add ../library lib; git commit -m lib',
  );
  const commands = ['git submodule deinit -f lib', 'git submodule update --force', 'rm -rf lib'];
  commands.push('git submodule foreach git reset --hard', 'git reset --hard --recurse-submodules');
  await expectVerdicts({ silent: commands });
  sandbox.write('lib/src/app.js', 'edited\n');
  await expectVerdicts({ asked: commands, silent: ['git reset --hard', 'git submodule update --init'] });
});

test('in a folder without git, every file but build output is work', async () => {
  const sandbox = await createSandbox({ repository: false });
  for (const name of ['src/app.js', 'dist/app.js']) sandbox.write(name, name);
  await sandbox.install({ providers: 'claude', use: 'protect-work' });
  const agent = createCaller(sandbox);
  expect(await agent.shell('rm -rf dist; rm src/app.js')).toEqual({});
  expect(readCheckpointed(sandbox)).toEqual(['src/app.js']);
  expect(decisionOf(await agent.shell('rm -rf src'))).toBe('ask');
});

test('denies where the agent cannot ask', async () => {
  const { agent } = await setUp({ provider: 'codex' });
  expect(decisionOf(await agent.shell('git reset --hard'))).toBe('deny');
});
