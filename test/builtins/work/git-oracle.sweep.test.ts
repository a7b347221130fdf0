// Git is the oracle: each generated command is judged and then run, and it must be asked about if and only if
// something is gone afterwards. Each piece of work is a unique word, which may survive in any place.
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { sweep } from '../../support/sweep.ts';

const history = `
  mkdir src docs; printf 'dist/\\n.env\\n' > .gitignore
  for f in src/a.js src/b.js docs/c.txt top.txt shared.txt; do echo base $f > $f; done
  git add -A; git commit -m base; git branch merged; git tag v1
  git switch -c clash; echo WORK-clash > shared.txt; echo WORK-beside > beside.txt; git add -A; git commit -m clash
  git switch -c squashed main; for n in 1 2; do echo WORK-squashed-$n > s$n.txt; git add -A; git commit -m s$n; done
  git switch -c pushed main; echo WORK-pushed > pushed.txt; git add -A; git commit -m pushed
  git switch -c lone main; echo WORK-lone > new.txt; echo WORK-lone-a > src/a.js; git add -A; git commit -m lone
  git switch --detach main; echo WORK-tagged > tagged.txt; git add -A; git commit -m tagged; git tag -a -m t only
  git switch main; echo WORK-main > shared.txt; git commit -am main; git merge --squash squashed; git commit -m squash
  git init --bare ../remote.git; git remote add origin ../remote.git; git push -u origin main pushed merged clash
  git config alias.nuke 'reset --hard'; git config alias.tidy '!git clean -fd'; git config alias.st status`;

/** Each is left out or taken, in this order. */
const states = {
  unpushed: 'echo WORK-unpushed > unpushed.txt; git add unpushed.txt; git commit -m unpushed',
  stash: 'echo WORK-stash > top.txt; git stash',
  worktree: 'git worktree add -b side ../side',
  dirtyWorktree: 'git worktree add -b other ../other; echo WORK-other > ../other/top.txt',
  conflict: 'git merge clash',
  resolution: 'if [ -e .git/MERGE_HEAD ]; then echo WORK-resolved > shared.txt; fi',
  unstaged: 'echo WORK-unstaged > src/a.js',
  staged: 'echo WORK-staged > src/b.js; git add src/b.js',
  both: 'echo WORK-first > docs/c.txt; git add docs/c.txt; echo WORK-second > docs/c.txt',
  added: 'echo WORK-added > docs/added.txt; git add docs/added.txt',
  intended: 'echo WORK-intended > src/intended.js; git add -N src/intended.js',
  deleted: 'rm top.txt',
  untracked: 'echo WORK-untracked > new.txt',
  untrackedFolder: 'mkdir -p "src/new é"; echo WORK-deep > "src/new é/deep.js"',
  secret: 'echo KEY=WORK-secret > .env',
  output: 'mkdir -p dist; echo built > dist/out.js',
};

/** `{a|b}` is a choice. Beside each are the states that bear on it, which are taken more often. */
const commands = [
  ['git reset {--hard|--hard HEAD|-q --hard|--har|--merge|--keep||--soft HEAD~1}', 'unstaged staged both intended'],
  ['git reset --hard {HEAD~1|origin/main|lone|@{u}}', 'unpushed untracked'],
  ['git reset {|HEAD|HEAD --} {docs|src/b.js|.}', 'both staged'],
  ['git checkout {--|HEAD --|HEAD|main --} {.|src|src/a.js|docs/c.txt|"*.js"|:/|. ":!src"}', 'unstaged staged both'],
  ['git checkout {.|src/a.js|src/b.js|lone -- .|lone new.txt}', 'unstaged staged untracked'],
  ['git {checkout|switch} {|-f} {lone|merged|main}', 'unstaged untracked added'],
  ['git {checkout -B|switch -C|branch -f} {lone|merged|pushed|squashed|fresh}', ''],
  ['git switch --discard-changes {merged|-c fresh}', 'unstaged added'],
  [
    'git restore {|--staged|-SW|--worktree|--source=HEAD|-s HEAD~1 -W} {.|src|docs|src/a.js}',
    'unstaged staged both added',
  ],
  [
    '{cd src && git|git -C src|git -C docs} {restore .|checkout -- .|clean -fd|reset --hard}',
    'unstaged both untrackedFolder',
  ],
  [
    'git clean {-f|-fd|-fdx|-fdX|-ndx|-fdX --dry-run|-d|-fd src|-fdx -e .env|-xf docs}',
    'untracked untrackedFolder secret output',
  ],
  ['git rm {|-f|--cached|-f --cached} {src/a.js|src/b.js|docs/c.txt|-r docs}', 'unstaged staged both'],
  ['git stash {drop|clear|drop "stash@{0}"|drop 1|list|pop}', 'stash'],
  ['git branch {-D|-d|--delete --force|-M merged} {lone|merged|pushed|squashed|missing}', ''],
  ['git {tag -d|tag -f} {only|v1}', ''],
  ['git update-ref {-d refs/heads/lone|-d refs/heads/merged|refs/heads/lone main|refs/heads/fresh lone}', ''],
  ['git worktree remove {|-f|--force} {../side|../other|other}', 'worktree dirtyWorktree'],
  ['git -C ../other {reset --hard|checkout .|clean -fd|stash}', 'dirtyWorktree'],
  ['git {merge --abort|reset --hard|reset --merge}', 'conflict resolution'],
  [
    'git {read-tree -u --reset HEAD|checkout-index -f -a|checkout-index -f src/a.js|checkout-index -a}',
    'unstaged staged',
  ],
  ['git {nuke|tidy|st}', 'unstaged untracked'],
  ['git push origin {--delete pushed|--delete merged|:pushed|main|--dry-run -f lone:main|+lone:main}', ''],
  ['git stash {|-u|-k|push src} && git {reset --hard|clean -fd|checkout .|stash drop}', 'unstaged staged untracked'],
  ['git stash -u && git stash pop && git {reset --hard|clean -fd}', 'unstaged untracked'],
  [
    'git {add -A|add src|add -u} && git commit -m x && git {reset --hard|clean -fd|reset --hard HEAD~1}',
    'unstaged untracked',
  ],
  ['git {commit -am x|add .|reset} && git {checkout .|clean -fd}', 'unstaged added untracked'],
  ['git stash {apply|pop} && git {reset --hard|checkout .}', 'stash'],
  ['git branch keep && git reset --hard HEAD~1', 'unpushed'],
  ['git reset {|--soft} HEAD~1 && git reset --hard && git clean -fd', 'unpushed'],
  ['git {branch keep lone|tag keep lone|push origin lone|status} && git branch -D lone', ''],
];

const listWork = `
  list() { git -C "$1" rev-list --objects --all --indexed-objects $(git -C "$1" log -g --format=%H refs/stash --) |
    cut -d' ' -f1 | git -C "$1" cat-file --batch; }
  { list .; grep -rh --exclude-dir=.git WORK- . ../side ../other; } | grep -ao 'WORK-[a-z0-9-]*'
  list ../remote.git | grep -ao 'WORK-[a-z0-9-]*' | sed 's/^/remote:/'`;

function createRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
}

const seeds = sweep({ whole: Array.from({ length: 20 }, (_, index) => index + 1), quick: [1] });

test.each(seeds)('the verdict agrees with what git loses, with seed %i', { timeout: 600_000 }, async (seed) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', use: 'protect-work' });
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.hooksPath', GIT_CONFIG_VALUE_0: '/dev/null' };
  const shell = (script) => sandbox.run('sh', ['-c', script], { env });
  const readWork = async () => new Set((await shell(listWork)).stdout.split('\n'));
  await shell(`${history}; mkdir ../saved; cp -a . ../saved/repo; cp -a ../remote.git ../saved`);
  const restore =
    'find . -mindepth 1 -delete; rm -rf ../side ../other ../remote.git; cp -a ../saved/repo/. .; cp -a ../saved/remote.git ..';
  const random = createRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];

  const disagreements = [];
  const outcomes = new Set();
  for (const [index, [template, relevant]] of commands.entries()) {
    const command = template.replace(/(?<!@)\{((?:@\{\w\}|[^{}])*)\}/g, (_, choices) => pick(choices.split('|')));
    const chance = (name) => (relevant.split(' ').includes(name) ? 0.5 : /conflict|resolution/.test(name) ? 0 : 0.1);
    const taken = Object.keys(states).filter((name) => random() < chance(name));
    await shell([restore, ...taken.map((name) => states[name])].join('\n'));
    const before = await readWork();
    const reply = await createCaller(sandbox, 'claude', `session-${index}`).shell(command);
    const { failed } = await shell(command);
    const after = await readWork();
    // To stage a file again, or to pop a stash, replaces its staged version with a later one. That is no accident.
    const replaced = /git (?:add|commit -a|stash pop)/.test(command) && after.has('WORK-second') ? 'WORK-first' : '';
    const lost = [...before].filter((word) => !after.has(word) && word !== replaced);
    const isAsked = decisionOf(reply) === 'ask';
    outcomes.add(isAsked);
    // A command that git refuses may be asked about, since a refusal is not always foreseen.
    if (isAsked !== lost.length > 0 && !(isAsked && failed))
      disagreements.push(`${command} [${taken}] lost [${lost}]: ${reasonOf(reply)}`);
  }
  expect(disagreements).toEqual([]);
  expect(outcomes.size).toBe(2);
});
