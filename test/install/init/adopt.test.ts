import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject, hasPeers, husky, logger } from './support.ts';

test.runIf(hasPeers)("install leaves husky's hooks to it and to teammates, until init --convert", async () => {
  const box = await createProject({
    '.gitignore': 'node_modules\n',
    'package.json': { scripts: { prepare: 'husky', test: 'one test' }, devDependencies: { prettier: '*' } },
    'node_modules/.bin/prettier': logger,
    'node_modules/.bin/one': logger,
    '.husky/pre-commit': 'one commit\n',
  });
  await box.run('node', [husky], { reject: true });
  await box.commitAll();
  expect((await box.agenthooks(['install'])).stdout).toContain('agenthooks init --convert');
  expect(await box.git('status', '--porcelain')).toBe('?? agenthooks.yaml');
  box.write('a.js', '');
  await box.commit();
  await box.git('push', '-q', '.', 'main:side');
  expect(box.takeLog()).toEqual(['one commit']);
  await box.agenthooks(['run', 'post-edit', '--files', 'a.js']);
  expect(box.takeLog()).toEqual([expect.stringMatching(/^prettier .*a\.js$/)]);

  const teammate = {
    cwd: box.path('../teammate'),
    reject: true,
    env: { HOME: box.home, PATH: `${box.path('node_modules/.bin')}:/usr/bin:/bin` },
  };
  await box.git('clone', '-q', '.', teammate.cwd);
  await box.run(process.execPath, [husky], teammate);
  await box.run('git', ['commit', '--allow-empty', '-m', 'Theirs'], teammate);
  expect(box.takeLog()).toEqual(['one commit']);

  const adopted = `${box.read('agenthooks.yaml')}# Mine.\n`.replaceAll('\n', '\r\n');
  box.write('agenthooks.yaml', adopted);
  const { notes } = await box.init('--convert');
  expect(notes.join('\n')).toMatch(/Teammates must install agenthooks and run `npm install`.*\n.*devDependencies/);
  expect(box.read('agenthooks.yaml').split('\n')).toEqual(expect.arrayContaining(adopted.split('\n')));
  expect(box.exists('.husky/pre-commit')).toBe(false);
  await box.agenthooks(['install']);
  await box.commit();
  expect(box.takeLog()).toEqual(['one commit']);
  expect((await box.init('--convert')).files).toEqual([]);
  const { prepare } = JSON.parse(box.read('package.json')).scripts;
  expect(await box.run('sh', ['-c', prepare], { ...teammate, reject: false })).toMatchObject({ exitCode: 127 });
});

test.for([
  'repos:\n  - repo: x\n    hooks:\n      - id: ruff-check\n      # - id: mypy\n',
  '\uFEFFrepos:\r\n- { repo: x, hooks: [{ "id": "ruff" }, { id: other }] }\r\n',
])('beside a pre-commit config, a stop runs each tool once, and the built-in waits for a runner: %j', async (text) => {
  const files = {
    '.pre-commit-config.yaml': text,
    'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n',
    'a.py': '',
    '.venv/bin/ruff': logger,
    '.venv/bin/mypy': logger,
  };
  const bridged = await (await createProject({ ...files, '.venv/bin/prek': logger })).init();
  expect(parse(bridged.config).use.slice(3).sort()).toEqual(['mypy', 'pre-commit', 'ruff-format']);
  expect(bridged.hooks).toEqual({ mypy: { on: 'stop' }, 'ruff-format': { on: 'post-edit' } });
  const waiting = await (await createProject(files)).init();
  expect(parse(waiting.config).use.slice(3).sort()).toEqual(['mypy', 'ruff', 'ruff-format']);
  expect(waiting.notes.join()).toContain('prek or pre-commit is not installed');
});
