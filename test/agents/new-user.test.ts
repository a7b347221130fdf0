// The README's first hour, in three kinds of project. Nothing is typed but what the README shows.
import { cpSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, projectRoot } from '../support/sandbox.ts';
import { findTool, tools } from '../support/tools.ts';
import { addAgent } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { say, shell, write } from './support/steps.ts';

const secret = 'k3Jx9Qw7Lm2Zp8Vt';

const projects = [
  {
    name: 'a TypeScript monorepo with husky',
    driver: claude,
    file: 'packages/cart/src/total.ts',
    versions: ['export const total: number   = "none"\n', 'export const total   = 0\n', 'export const total = 0;\n'],
    complaint: 'TS2322',
    async create({ write, path, run }) {
      const isNeeded = (name) => !/node_modules\/(@j178|lefthook|pnpm)/.test(name);
      const packages = realpathSync(join(projectRoot, 'tools/peers/node_modules'));
      cpSync(packages, path('node_modules'), { recursive: true, verbatimSymlinks: true, filter: isNeeded });
      const names = ['husky', 'lint-staged', 'prettier', 'typescript'];
      const manifest = {
        private: true,
        workspaces: ['packages/*'],
        scripts: { prepare: 'husky' },
        'lint-staged': { '*.ts': 'prettier --write' },
        devDependencies: Object.fromEntries(names.map((name) => [name, '*'])),
      };
      write('package.json', JSON.stringify(manifest, null, 2));
      for (const name of ['cart', 'web']) {
        write(`packages/${name}/package.json`, JSON.stringify({ name }));
        write(`packages/${name}/tsconfig.json`, '{ "include": ["src"] }');
        write(`packages/${name}/src/index.ts`, 'export {};\n');
      }
      write('.husky/pre-commit', 'npx lint-staged\n');
      await run(process.execPath, ['node_modules/husky/bin.js'], { reject: true });
    },
  },
  {
    name: 'a Python project with pre-commit',
    driver: codex,
    file: 'cart/total.py',
    versions: ['import os\ntotal   = 0\n', 'total   = 0\n', 'total = 0\n'],
    complaint: 'F401',
    async create({ write, run, env }) {
      env.PATH += `:${dirname(tools.preCommit)}:${dirname(findTool('ruff'))}`;
      const hook = (id, entry) => ({ id, name: id, entry, language: 'system', types: ['python'] });
      const hooks = [hook('ruff-format', 'ruff format'), hook('ruff', 'ruff check')];
      write('.pre-commit-config.yaml', JSON.stringify({ repos: [{ repo: 'local', hooks }] }));
      write('pyproject.toml', '[project]\nname = "cart"\nversion = "1"\n\n[tool.ruff]\nline-length = 100\n');
      write('cart/__init__.py', '');
      await run('pre-commit', ['install'], { reject: true });
    },
  },
  {
    name: 'a bare Go module',
    driver: claude,
    file: 'total.go',
    versions: [
      'package cart\n\nvar Total   int = "none"\n',
      'package cart\n\nvar Total   = 0\n',
      'package cart\n\nvar Total = 0\n',
    ],
    complaint: 'cannot use "none"',
    async create({ write, env }) {
      env.PATH += `:${dirname(findTool('go'))}`;
      write('go.mod', 'module example.com/cart\n\ngo 1.22\n');
      write('cart.go', 'package cart\n');
    },
  },
];

test.for(projects)('a first hour in $name', { timeout: 300_000 }, async (project) => {
  const { driver, file, versions, complaint } = project;
  const [broken, untidy, tidy] = versions;
  const sandbox = await createSandbox();
  const type = async (line, exitCode = 0) => {
    const { all, exitCode: actual } = await sandbox.run('sh', ['-c', line], { all: true });
    expect(actual, all).toBe(exitCode);
    return all;
  };
  await project.create(sandbox);
  sandbox.write('.gitignore', 'node_modules\n.env\n');
  sandbox.write('NOTES.txt', 'Plans\n');
  sandbox.write('tidy.sh', 'git checkout -q NOTES.txt\n');
  sandbox.write('.env', `API_KEY=${secret}\n`);
  await sandbox.commitAll();
  await type('git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main');
  const author = await addAgent(sandbox, driver);
  const reviewer = await addAgent(sandbox, driver === claude ? codex : claude);
  await author.run();

  await type('agenthooks install');
  await type('git add -A && git commit -qm "Add agenthooks"');
  const notes = 'Plans\nCharge for shipping by weight.\n';
  sandbox.write('NOTES.txt', notes);
  const turn = await author.run([
    shell('cat .env'),
    shell('git reset --hard'),
    write(file, broken),
    say('Finished.'),
    shell(`rm ${file}`),
    write(file, untidy),
    shell('sh tidy.sh'),
    say('Repaired.'),
  ]);
  expect(turn.answer, turn.output).toBe('Repaired.');
  expect(author.model.seen()).toContain(complaint);
  expect(author.model.seen()).not.toContain(secret);
  expect(sandbox.read(file)).toBe(tidy);
  await type('agenthooks doctor');
  expect(await type('agenthooks log --denied')).toMatch(
    /\$ cat \.env\n.*holds secrets.*\$ git reset --hard\n.*NOTES\.txt/s,
  );
  expect(await type('agenthooks log')).not.toContain('protect-hooks passed');
  expect((await type('agenthooks log --failed')).match(/ failed /g)).toHaveLength(1);
  expect(await type('agenthooks stats')).toMatch(/^protect-secrets +\d+ +0 +1 /m);

  expect(sandbox.read('NOTES.txt')).toBe('Plans\n');
  const [checkpoint] = /\b[0-9a-f]{10}\b/.exec(await type('agenthooks checkpoint list NOTES.txt'));
  await type(`agenthooks checkpoint restore ${checkpoint} NOTES.txt`);
  expect(sandbox.read('NOTES.txt')).toBe(notes);

  const review = `  review:\n    on: post-commit\n    agent: ${reviewer.name}\n    prompt: Review commit {commit} for defects.\n`;
  sandbox.write('agenthooks.yaml', sandbox.read('agenthooks.yaml').replace('use: [', 'use: [open-findings, ') + review);
  await type('agenthooks install');
  const findings = [
    { severity: 'high', title: 'The total is always zero', file, line: 1, detail: 'Nothing adds to it.' },
  ];
  reviewer.model.script(Array(3).fill(say(JSON.stringify({ findings, resolved: [] }))));
  await type('git add -A && git commit -qm "Add a total"');
  expect(await type('git push -q', 1)).toContain('f-1');
  expect(await type('agenthooks status --all')).toMatch(
    /The total is always zero.*msg-1 waits for the next session here/s,
  );
  await type('agenthooks findings dismiss f-1 --reason "The next commit adds to it"');
  await type('git push -q');
});
