import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasProgram } from '../../support/git.ts';
import { projectRoot } from '../../support/sandbox.ts';
import { createProject, hasPeers, husky, lefthook } from './support.ts';

const cargoBin = join(homedir(), '.cargo', 'bin');

async function runBothCommands(box, ...flags) {
  for (const command of [['init', ...flags], ['install']])
    expect(await box.agenthooks(command)).toMatchObject({ exitCode: 0 });
}

/** Runs the entry that `install` wrote, as Claude Code would. */
async function callAgentHook(box, event, tool, input) {
  const [{ hooks }] = JSON.parse(box.read('.claude/settings.json')).hooks[event];
  const payload = { hook_event_name: event, session_id: 's', cwd: box.root, tool_name: tool, tool_input: input };
  const options = { input: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: box.root } };
  return (await box.run('sh', ['-c', hooks[0].command], options)).stdout;
}

test.runIf(hasPeers)('a TypeScript monorepo with husky and lint-staged', async () => {
  const box = await createProject({
    '.gitignore': 'node_modules\n',
    'CLAUDE.md': '',
    'package.json': {
      workspaces: ['packages/*'],
      scripts: { prepare: 'husky', types: 'tsc -p packages/a' },
      devDependencies: { '@biomejs/biome': '*', husky: '*', 'lint-staged': '*', typescript: '*' },
      'lint-staged': { '*.ts': 'biome format --write' },
    },
    'packages/a/package.json': { name: 'a' },
    'packages/a/tsconfig.json': { compilerOptions: { noEmit: true, types: [] } },
    'packages/a/index.ts': 'export const a   =   1\n',
    '.husky/pre-commit': 'npx lint-staged\necho checked >> ~/log\nnpm run types\n',
  });
  mkdirSync(box.path('node_modules/.bin'), { recursive: true });
  for (const tool of ['biome', 'tsc'])
    symlinkSync(join(projectRoot, 'node_modules/.bin', tool), box.path(`node_modules/.bin/${tool}`));
  box.env.PATH += `:${process.env.PATH}`;
  box.env.npm_config_update_notifier = 'false';
  await box.run('node', [husky], { reject: true });
  await runBothCommands(box, '--convert');
  await box.run('node', [husky], { reject: true });
  await box.run('npm', ['run', 'prepare'], { reject: true });

  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(await box.git('show', 'HEAD:packages/a/index.ts')).toBe('export const a = 1;');
  expect(box.takeLog()).toEqual(['checked']);
  box.write('packages/a/index.ts', 'export const a:   string   = 1\n');
  await callAgentHook(box, 'PostToolUse', 'Write', { file_path: box.path('packages/a/index.ts') });
  expect(box.read('packages/a/index.ts')).toBe('export const a: string = 1;\n');
  expect(await box.commit()).toMatchObject({ exitCode: 1, all: expect.stringContaining('TS2322') });
});

test.runIf(hasPeers && existsSync(join(cargoBin, 'cargo-fmt'))).each([true, false])(
  'a Rust crate (with lefthook: %s)',
  async (hasLefthook) => {
    const box = await createProject({
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "crate1"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/main.rs': 'fn main(){}\n',
    });
    box.env.PATH += `:${cargoBin}`;
    box.env.RUSTUP_HOME = join(homedir(), '.rustup');
    if (hasLefthook) {
      box.write(
        'lefthook.yml',
        `pre-commit:
  commands:
    fmt: {glob: "*.rs", run: "rustfmt --edition 2021 {staged_files}", stage_fixed: true}
pre-push:
  jobs:
    - run: cargo check --offline
`,
      );
      await box.run(lefthook, ['install'], { reject: true });
    }
    await runBothCommands(box, '--convert');
    expect(await box.commit()).toMatchObject({ exitCode: 0, all: expect.not.stringContaining('lefthook') });
    expect(await box.git('show', 'HEAD:src/main.rs')).toBe('fn main() {}');
    box.write('src/main.rs', 'fn main() { missing() }\n');
    await box.commit();
    await box.git('init', '-q', '--bare', '../remote');
    const push = await box.run('git', ['push', '../remote', 'main'], { all: true });
    expect(push).toMatchObject({ exitCode: 1, all: expect.stringContaining('E0425') });
  },
);

test.runIf(hasProgram('python3'))('a bare Python folder, and then its first commit', async () => {
  const box = await createProject({ 'app.py': 'def broken(:\n' }, { repository: false });
  box.write(join(box.home, '.claude/history.jsonl'), '');
  await runBothCommands(box);
  expect(await callAgentHook(box, 'PostToolUse', 'Write', { file_path: box.path('app.py') })).toContain('SyntaxError');
  expect(await callAgentHook(box, 'PreToolUse', 'Read', { file_path: box.path('.env') })).toContain('"deny"');
  expect(await callAgentHook(box, 'PreToolUse', 'Read', { file_path: box.path('.env.example') })).not.toContain('deny');
  expect(await callAgentHook(box, 'PreToolUse', 'Bash', { command: 'git commit -nm x' })).toContain('"deny"');

  await box.git('init', '-q');
  await box.agenthooks(['install']);
  expect(await box.commit()).toMatchObject({ exitCode: 1 });
  box.write('app.py', 'print(1)\n');
  expect(await box.commit()).toMatchObject({ exitCode: 0 });
  expect(box.exists('__pycache__')).toBe(false);
});
