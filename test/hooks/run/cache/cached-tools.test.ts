import { appendFileSync, globSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorker } from '../../../support/agent-events.ts';
import { createSandbox } from '../../../support/sandbox.ts';
import { findTool, tools } from '../../../support/tools.ts';
import { createToolProject, hasTools, ownPackages } from './support.ts';

const [addon] = globSync(join(ownPackages, 'lightningcss-*/*.node'));

/** Has each start of these programs leave its name, and gives the function that takes the names so far. */
function countStarts(box, names) {
  // In `node_modules`, writing it does not count as a look at the project.
  const log = box.path('node_modules/.starts/log');
  for (const name of names) {
    const note = `require('fs').appendFileSync(${JSON.stringify(log)}, '${name} ');`;
    box.write(`node_modules/.bin/${name}`, box.read(`node_modules/.bin/${name}`).replace('\n', `\n${note}\n`));
  }
  box.write(log, '');
  return () => {
    const started = box.read(log).split(' ').filter(Boolean).sort();
    box.write(log, '');
    return started;
  };
}

test.runIf(hasTools)("what an agent's turn has passed starts no tool at the commit or the push", async () => {
  const box = await createToolProject(['protect-secrets', 'end-of-file', 'prettier', 'eslint', 'tsc'], {
    'eslint.config.mjs': 'export default [{ files: ["**/*.ts"], rules: { "no-debugger": 2 } }];\n',
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "skipLibCheck": true } }\n',
  });
  const takeStarts = countStarts(box, ['prettier', 'eslint', 'tsc']);
  await box.commitAll();
  await box.git('init', '-q', '--bare', '../remote');
  const agent = createWorker(box);
  await agent.prompt();
  await agent.write('a.ts', 'export const a  =  1\n');
  await agent.write('b é.ts', 'export const b = 2;\n');
  expect(await agent.stop()).toEqual({});
  expect(box.read('a.ts')).toBe('export const a = 1;\n');
  expect(takeStarts()).toEqual(['eslint', 'prettier', 'prettier', 'tsc']);

  // The commit takes one of the two files, and leaves a later edit of it unstaged.
  await box.git('add', 'a.ts');
  appendFileSync(box.path('a.ts'), 'debugger\n');
  const before = statSync(box.path('a.ts'));
  const { stderr } = await box.run('git', ['commit', '-qm', 'One'], { reject: true, env: { AGENTHOOKS_DEBUG: '1' } });
  expect(takeStarts()).toEqual([]);
  expect(stderr).not.toMatch(/backup: hid|restaged/);
  expect(statSync(box.path('a.ts'))).toMatchObject({ ino: before.ino, ctimeMs: before.ctimeMs });
  const { prettier, eslint } = await box.readHooks();
  expect([prettier.status, eslint.status]).toEqual(['cached', 'cached']);
  expect(Math.min(prettier.savedMs, eslint.savedMs)).toBeGreaterThan(0);

  await box.git('checkout', 'a.ts');
  await box.git('add', '-A');
  await box.git('commit', '-qm', 'Two');
  await box.git('push', '-q', '../remote', 'main');
  expect(takeStarts()).toEqual([]);
  expect((await box.readHooks()).tsc.status).toBe('cached');

  // The paths that tsc was asked for stay out of its output.
  box.write('c.ts', 'export const c: string = 3\n');
  const { stdout } = await box.agenthooks(['run', 'stop', '--all-files']);
  expect(stdout).toContain('c.ts(1,14): error');
  expect(stdout).not.toContain('lib.es5.d.ts');

  // Without c.ts the worktree is as it was when it passed. That says nothing of a commit which has the file.
  await box.commitAll();
  rmSync(box.path('c.ts'));
  const push = await box.run('git', ['push', '-q', '../remote', 'main']);
  expect(push).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('c.ts(1,14): error') });
});

test.runIf(hasTools)('a linter that loads while the formatter runs sees only what that wrote, or nothing', async () => {
  const box = await createToolProject(['prettier', 'eslint'], {
    'eslint.config.mjs': 'export default [{ rules: { semi: 2, "no-debugger": 2 } }];\n',
  });
  await box.commitAll();
  const takeStarts = countStarts(box, ['eslint']);
  // Prettier begins only once ESLint has.
  const starts = JSON.stringify(box.path('node_modules/.starts/log'));
  const wait = `while (!require('fs').readFileSync(${starts}).length);`;
  box.write('node_modules/.bin/prettier', box.read('node_modules/.bin/prettier').replace('\n', `\n${wait}\n`));
  const commit = async (source) => {
    box.write('a.js', source);
    await box.git('add', 'a.js');
    return box.run('git', ['commit', '-qm', 'Try']);
  };
  expect(await commit('a()\n')).toMatchObject({ exitCode: 0 });
  expect(takeStarts()).toEqual(['eslint']);
  expect(await commit('debugger\n')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no-debugger') });
  expect(takeStarts()).toEqual(['eslint']);
  // The fix takes back all that was staged, and ESLint has passed that content.
  expect(await commit('a()\n')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('nothing to commit') });
  expect(readdirSync(join(box.state, 'scratch'))).toEqual([]);
});

test.runIf(hasTools)('a save during a run, or a config that cannot be followed, leaves nothing cached', async () => {
  const box = await createToolProject(['prettier'], { 'a.js': 'a( )\n' });
  const format = async () => {
    await box.agenthooks(['run', 'post-edit', '--files', 'a.js'], { reject: true });
    return (await box.readHooks()).prettier.status;
  };
  const save = `require('fs').existsSync('once') && process.on('exit', () => require('fs').renameSync('once', 'a.js'));`;
  box.write('node_modules/.bin/prettier', box.read('node_modules/.bin/prettier').replace('\n', `\n${save}\n`));
  box.write('once', 'saved( )\n');
  await format();
  expect(box.read('a.js')).toBe('saved( )\n');
  expect([await format(), box.read('a.js'), await format()]).toEqual(['passed', 'saved();\n', 'cached']);

  for (const config of [
    'require("child_process").execSync("true");',
    'import("./" + "optional.mjs").catch(() => {});',
    'require("net").connect("missing.sock").on("error", () => {});',
  ]) {
    box.write('prettier.config.cjs', config);
    expect([await format(), await format()], config).toEqual(['passed', 'passed']);
  }

  box.write('prettier.config.cjs', 'exports.semi = !{ ...process.env }.BARE;');
  expect([await format(), await format()]).toEqual(['passed', 'cached']);
  box.env.BARE = '1';
  expect([await format(), box.read('a.js')]).toEqual(['passed', 'saved()\n']);
});

test.runIf(hasTools && addon)(
  "a linter's pass ends with the day, and with what native code may have found",
  async () => {
    const box = await createToolProject(['eslint'], {
      'a.js': '',
      'generated/types.js': '',
      'eslint.config.cjs': `require(${JSON.stringify(addon)}); module.exports = Object.hasOwn(process.env, 'X') ? [{}, {}] : [{}];`,
    });
    const lint = async (env = {}) => {
      await box.agenthooks(['run', 'stop', '--files', 'a.js'], { env, reject: true });
      return (await box.readHooks()).eslint.status;
    };
    box.env.TZ = 'Etc/GMT+12';
    expect([await lint(), await lint()]).toEqual(['passed', 'cached']);
    rmSync(box.path('generated/types.js'));
    expect([await lint(), await lint({ X: '1' }), await lint({ X: '1', TZ: 'Etc/GMT-14' })]).toEqual([
      'passed',
      'passed',
      'passed',
    ]);
  },
);

test.runIf(tools.shellcheck)(
  'a native tool is cached by its settings, unless a stub or a script hides what counts',
  async () => {
    const box = await createSandbox();
    box.write('a.sh', '#!/bin/sh\necho $1\n');
    box.write('b.sh', '#!/bin/sh\n. ./lib.sh\n');
    box.write('lib.sh', '#!/bin/sh\n');
    box.write('../.shellcheckrc', 'disable=SC2086\n');
    box.write('../bin/.keep', '');
    box.env.PATH = `${box.path('../stubs')}:${box.path('../bin')}:${box.env.PATH}`;
    symlinkSync(tools.shellcheck, box.path('../bin/shellcheck'));
    await box.install({ use: 'shellcheck' });
    const check = async (file, env = {}) => {
      const { stdout, exitCode } = await box.agenthooks(['run', 'stop', '--files', file], { env });
      return exitCode ? 'failed' : /cached/.test(stdout) ? 'cached' : 'passed';
    };
    expect([await check('a.sh'), await check('a.sh')]).toEqual(['passed', 'cached']);
    expect([await check('b.sh'), await check('b.sh')]).toEqual(['passed', 'passed']);
    expect(await check('a.sh', { SHELLCHECK_OPTS: '--norc' })).toBe('failed');
    box.write('../.shellcheckrc', '');
    expect(await check('a.sh')).toBe('failed');
    box.write('../.shellcheckrc', 'disable=SC2086\n');
    expect(await check('a.sh')).toBe('cached');

    await box.install({ use: 'shellcheck', hooks: { shellcheck: { cache: false } } });
    expect(await check('a.sh')).toBe('passed');
    await box.install({ use: 'shellcheck' });
    box.write('../stubs/shellcheck', `#!/bin/sh\nexec '${tools.shellcheck}' "$@"\n`, 0o755);
    expect([await check('a.sh'), await check('a.sh')]).toEqual(['passed', 'passed']);
  },
);

test.runIf(hasTools && findTool('gofmt'))("what a native formatter wrote at an agent's edit is cached", async () => {
  const box = await createToolProject(['gofmt'], {});
  await box.commitAll();
  await createWorker(box).write('a.go', 'package  a\n');
  await box.git('add', 'a.go');
  await box.git('commit', '-qm', 'Add');
  expect([await box.git('show', 'HEAD:a.go'), (await box.readHooks()).gofmt.status]).toEqual(['package a', 'cached']);
});
