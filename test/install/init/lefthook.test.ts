import { expect, test } from 'vitest';
import { createProject, hasPeers, lefthook } from './support.ts';

// lefthook names files under a root as ./file.
const say = `#!/bin/sh\necho "$(basename "$PWD") $WHO $*" | sed 's| \\./| |g' >> ~/log\n`;
const files = {
  'a.js': '',
  'src/b.js': '',
  'src/deep/c.js': '',
  'src/gen.js': '',
  'web/d.ts': '',
  '../../bin/say': say,
};

/** What a first commit logs under lefthook itself, and then after the conversion and another `lefthook install`. */
async function compare(setup) {
  const box = await createProject({ ...files, ...setup });
  box.env.PATH += `:${box.base}/bin`;
  const commit = async () => {
    expect(await box.commit()).toMatchObject({ exitCode: 0 });
    await box.git('update-ref', '-d', 'HEAD');
    return box.takeLog();
  };
  await box.run(lefthook, ['install'], { reject: true });
  const before = await commit();
  const report = await box.init('--convert');
  await box.agenthooks(['install']);
  expect(await commit()).toEqual(before);
  if (box.exists('package.json')) {
    await box.run(lefthook, ['install']);
    await box.run('sh', ['-c', JSON.parse(box.read('package.json')).scripts.prepare], {
      env: { npm_lifecycle_event: 'prepare' },
    });
    expect(await commit()).toEqual(before);
  }
  return { box, before, ...report };
}

test.runIf(hasPeers)('commands, jobs, groups, scripts and the local file do what they did under lefthook', async () => {
  const config = `# Our hooks
templates: {tool: say}
pre-commit:
  parallel: true
  commands:
    any: {glob: "*.js", exclude: ["src/gen.js"], run: "{tool} any {staged_files}"}
    under: {glob: "src/*.js", run: "say under {staged_files}", env: {WHO: me}}
    top: {glob: "{a,b}.js", run: "say {lefthook_job_name} {staged_files}"}
    none: {glob: "*.go", run: say none}
    off: {run: say off, skip: true}
    mine: {run: say shared}
    slow: {run: say slow, tags: [heavy]}
  jobs:
    - root: web/
      glob: "*.ts"
      group:
        jobs:
          - run: say first {staged_files}
          - {name: second, run: say second}
commit-msg:
  commands:
    one: {run: "say one {1}", root: web/}
    all: {run: "say all {0}"}
  scripts:
    "check.sh": {runner: sh}
`;
  const { box, before, leftovers, kept } = await compare({
    'lefthook.yml': config,
    'lefthook-local.yml':
      'pre-commit:\n  exclude_tags: [heavy]\n  commands:\n    mine: {run: "{cmd} changed"}\n    extra: {run: say extra}\n',
    '.lefthook/commit-msg/check.sh': 'say script "$1"\n',
  });
  expect(before).toHaveLength(10);
  expect(leftovers).toEqual([]);
  expect(box.read('agenthooks.yaml')).not.toMatch(/changed|extra/);
  expect(['lefthook.yml', 'lefthook-local.yml', '.git/hooks/pre-commit.lefthook'].filter(box.exists)).toEqual([]);
  expect(box.read('.git/hooks/pre-commit')).not.toMatch(/^call_lefthook/m);
  expect(box.read(`${kept}/lefthook.yml`)).toBe(config);
});

test.runIf(hasPeers)('what has no equivalent is named, and lefthook goes on running it', async () => {
  const { before, leftovers } = await compare({
    'package.json': { devDependencies: { lefthook: '*' } },
    'lefthook.yml': `pre-commit:
  commands:
    plain: &plain {run: say plain}
    merging: {<<: *plain, skip: [merge]}
    listed: {files: "echo a.js", run: "say listed {files}"}
    every: {glob: "*.ts", run: "say every {all_files}"}
commit-msg:
  piped: true
  jobs: [{run: say 1}, {run: say 2}]
`,
  });
  expect(before).toHaveLength(6);
  expect(leftovers.map(({ reason }) => reason.match(/all_files|files|skip|piped/)[0])).toEqual([
    'all_files',
    'files',
    'skip',
    'piped',
    'piped',
  ]);
});

test.runIf(hasPeers)("TOML converts too, and the npm package's postinstall finds a config with no hooks", async () => {
  const { box, before } = await compare({
    'package.json': { devDependencies: { lefthook: '*' } },
    'lefthook.toml': '[pre-commit.commands.a]\nrun = "say toml"\n',
  });
  expect(before).toEqual(['repo  toml']);
  expect(box.exists('lefthook.yml')).toBe(false);
});

test.each(['extends: [more.yml]\npre-commit: {commands: {a: {run: a}}}\n', 'pre-commit: [\n'])(
  '%j is named and left whole',
  async (config) => {
    const box = await createProject({ 'lefthook.yml': config });
    expect(await box.init('--convert')).toMatchObject({ converted: [], leftovers: [{ source: 'lefthook.yml' }] });
    expect(box.read('lefthook.yml')).toBe(config);
  },
);
