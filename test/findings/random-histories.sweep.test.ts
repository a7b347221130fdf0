import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sweep } from '../support/sweep.ts';
import { asAgent, createReviewSandbox } from './support.ts';

const kinds = ['bug', 'bug', 'bug', 'clean', 'fix', 'amend-bug', 'amend-fix', 'reword', 'rebase', 'rebase'];
const moreKinds = ['squash', 'soft-squash', 'cherry-pick', 'cherry-pick', 'reset', 'branch', 'switch', 'switch'];
const step = fc.record({ kind: fc.constantFrom(...kinds, ...moreKinds), pick: fc.nat(99) });
const length = sweep({ whole: 30, quick: 14 });

/** Each change has a line of its own in one of two shared files, so that patches meet and still merge. */
async function createHistory() {
  const blank = Array.from({ length: 200 }, (_, index) => `line ${index}\n`).join('');
  const box = await createReviewSandbox({ review: { maxRuns: 1000 }, files: { '0.ts': blank, '1.ts': blank } });
  const branches = ['main', 'side'];
  await box.git('branch', 'side');
  let count = 0;
  const git = (args, env = {}) => box.rewrite(args, { env: { ...asAgent().env, ...env } });
  const lines = async (...args) => (await box.run('git', args)).stdout.split('\n').filter(Boolean);
  const own = (branch = 'HEAD') => lines('rev-list', `origin/main..${branch}`);
  const bugsOf = async (branch) =>
    (await lines('grep', '-h', ' bug ', branch, '--', '*.ts')).map((line) => line.slice(9)).sort();
  const change = (text, pick, args = []) => {
    const file = `${pick % 2}.ts`;
    const content = box.read(file).replace(`line ${++count * 4}\n`, `${text} n${count}\n`);
    return box.commit(`Change ${count}`, { [file]: content }, { args, ...asAgent() });
  };
  const fix = async (pick, args = []) => {
    const bugs = await bugsOf('HEAD');
    const bug = bugs[pick % bugs.length];
    const mend = (file) => [file, box.read(file).replace(`high bug ${bug}\n`, `mended ${bug}\n`)];
    if (bug) await box.commit(`Fix ${bug}`, Object.fromEntries(['0.ts', '1.ts'].map(mend)), { args, ...asAgent() });
  };
  const orAbort = async (command, args, env?) =>
    (await git([command, ...args], env)).failed && git([command, '--abort']);
  const actions = {
    bug: (pick) => change('high bug', pick),
    clean: (pick) => change('clean', pick),
    fix: (pick) => fix(pick),
    'amend-bug': (pick, depth) => depth > 0 && change('high bug', pick, ['--amend']),
    'amend-fix': (pick, depth) => depth > 0 && fix(pick, ['--amend']),
    reword: (_, depth) => depth > 0 && git(['commit', '--amend', '-qm', `Reworded ${++count}`]),
    rebase: (pick) => orAbort('rebase', [branches[pick % branches.length]]),
    squash: (_, depth) =>
      depth > 1 &&
      orAbort('rebase', ['-i', 'HEAD~2'], { GIT_SEQUENCE_EDITOR: "perl -pi -e 's/^pick/squash/ if $. > 1'" }),
    'soft-squash': async (_, depth) =>
      depth > 1 && (await git(['reset', '--soft', 'HEAD~2'])) && git(['commit', '-qm', 'Squashed']),
    async 'cherry-pick'(pick) {
      const others = await lines('rev-list', '--branches', '^HEAD');
      if (others.length > 0) await orAbort('cherry-pick', [others[pick % others.length]]);
    },
    reset: (_, depth) => depth > 0 && git(['reset', '-q', '--hard', 'HEAD~1']),
    branch: () => git(['switch', '-qc', branches[branches.push(`branch-${branches.length}`) - 1]]),
    switch: (pick) => git(['switch', '-q', branches[pick % branches.length]]),
  };
  return { box, branches, bugsOf, act: async ({ kind, pick }) => actions[kind](pick, (await own()).length) };
}

// Git is the judge: a bug's line is in a branch's tree exactly when that branch has the change and no fix.
test('in a random history, each branch shows just its own bugs, and no finding is delivered twice', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: length, maxLength: length }), async (steps) => {
    const { box, branches, bugsOf, act } = await createHistory();
    const author = box.createAuthor();
    const delivered = [];
    const check = async (moment) => {
      const findings = await box.findings();
      expect(findings.map(({ title }) => title).sort(), moment).toEqual(await bugsOf('HEAD'));
      const history = await box.git('rev-list', 'HEAD');
      for (const { commit } of findings) expect(history, moment).toContain(commit);
    };
    for (const [index, each] of steps.entries()) {
      await act(each);
      await check(`after step ${index}, ${each.kind}`);
      if (each.pick % 3 === 0) delivered.push(...(JSON.stringify(await author.prompt()).match(/f-\d+(?= \()/g) ?? []));
    }
    for (const branch of branches) {
      await box.git('switch', '-q', branch);
      await check(`at the end, on ${branch}`);
    }
    expect(delivered).toEqual([...new Set(delivered)]);
    expect(box.prompts().length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 17, numRuns: sweep({ whole: 5, quick: 1 }), endOnFailure: true, unbiased: true });
});
