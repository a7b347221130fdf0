import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const hook = (...lines) => `hooks:\n  check:\n${lines.map((line) => `    ${line}\n`).join('')}`;

test.each([
  [hook('on: pre_commit', 'run: x'), /:3: .*"pre_commit" is not an event. Did you mean "pre-commit"/],
  [hook('run: x', 'on:', '  - stop', '  - PreToolUse'), /:6: .*Did you mean "pre-tool"/],
  [hook('on: PostToolBatch', 'run: x'), /:3: .*Did you mean "claude:PostToolBatch"/],
  [hook('on: pre-commit, stop', 'run: x'), /:3: .*as a list: \[pre-commit, stop\]/],
  [hook('on: stop', 'run: x', 'fiels: a'), /:5: .*unknown key "fiels". Did you mean "files"/],
  [hook('on: stop', 'files: *.ts', 'run: x'), /:4: .*put it in quotes: "\*\.ts"/],
  [hook('on: stop', 'files: "*.js, *.ts"', 'run: x'), /:4: .*space after a comma/],
  [hook('on: stop', 'files: “*.ts”', 'run: x'), /:4: .*typographic quote/],
  [hook('on: stop', 'deny: Note: no'), /:4: .*needs quotes/],
  [hook('on: stop', 'run: {files}'), /:4: .*expected text.*Put it in quotes/],
  [hook('on: stop', 'run: x', 'timeout: soon'), /:5: .*such as 500ms/],
  [hook('on: stop', 'run: x', 'deny: y'), /:5: .*takes one action/],
  [hook('on: stop'), /:2: .*needs an action/],
  [hook('run: x'), /:2: .*needs "on"/],
  [hook('on: pre-shell', 'files: .env', 'deny: x'), /:4: .*can never match on pre-shell/],
  [hook('on: pre-tool', 'files: .env', 'command: cat', 'deny: x'), /:4: .*a shell call names no files/],
  [hook('on: session-start', 'run: lint {files}'), /:4: .*\{files\} can never match on session-start/],
  [hook('on: pre-tool', 'tool: Edit|Write', 'deny: x'), /:4: .*Write several as a list/],
  [hook('on: pre-tool', 'tool: mcp__github__.*', 'deny: x'), /:4: .*\* stands for any text/],
  [hook('on: stop', 'files: "*.js,*.ts"', 'run: x'), /:4: .*expected one glob/],
  [hook('on: stop', 'files: \\.py$', 'run: x'), /:4: .*not a regular expression/],
  [hook('on: prompt', 'match: "("', 'deny: x'), /:4: .*Invalid regular expression/],
  [hook('on: pre-shell', 'command: a | b', 'deny: x'), /:4: .*one command/],
  [hook('on: stop', `run: sh -c 'lint {files}'`), /:4: .*would run \{files\} as code/],
  [hook('on: stop', 'run: x', 'run: y'), /:5: .*given twice/],
  [hook('on:\u00a0stop', 'run: x'), /:3: .*no-break space/],
  ['```yaml\nhooks: {}\n```\n', /:1: .*code fence/],
  ['hooks:\n\tcheck: {}\n', /:2: .*tab cannot indent/],
  ['use: [protect-wrok]\n', /:1: .*Did you mean "protect-work"/],
  ['use: protect-work, protect-hooks\n', /:1: .*as a list: \[protect-work, protect-hooks\]/],
  ['use: [constructor]\n', /:1: .*not a built-in hook/],
  ['hooks:\n  protect-work:\n    exclude: x\n', /:2: .*not in use. Add it to "use"/],
  ['use: protect-secrets\nhooks:\n  protect-secrets:\n    with:\n      maks: false\n', /:5: .*Did you mean "mask"/],
  ['use: protect-hooks\nhooks:\n  protect-hooks:\n    with: {a: 1}\n', /:4: .*has no options/],
  ['use: protect-hooks\nhooks:\n  protect-hooks:\n    async: true\n', /:4: .*background hook/],
  [hook('on: stop', 'run: x', 'with: {a: 1}'), /:5: .*built-in hooks only/],
  [hook('on: stop', 'guard: protect-work'), /:4: .*unknown key "guard"/],
  ['providers: [claud]\n', /:1: .*Did you mean "claude"/],
  ['hooks: {}\n---\nhooks: {}\n', /:2: .*second YAML document/],
  ['<<<<<<< HEAD\na: 1\n=======\n', /:1: .*merge conflict/],
  [Buffer.from('\uFEFFhooks: {}', 'utf16le'), / is not UTF-8/],
  [`# ${'x'.repeat(1024 * 1024)}`, / is over the config limit of 1 MiB/],
])('mistake %# is reported with its file, line, cause and fix', async (config, message) => {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yaml', config);
  const { exitCode, stderr } = await sandbox.agenthooks(['install']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(new RegExp(`^agenthooks: agenthooks\\.yaml${message.source}`));
  expect(sandbox.exists(sandbox.state)).toBe(false);
});

const clean = 'providers: [claude]\nhooks:\n  guard:\n    on: [pre-shell]\n    command: rm\n    deny: No.\n';

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['CR', clean.replaceAll('\n', '\r')],
  ['document markers', `---\n${clean}---\n`],
  [
    'anchors',
    'x-base: &base\n  on: pre-shell\n  command: rm\nproviders: claude\nhooks:\n  guard:\n    <<: *base\n    deny: No.\n',
  ],
])('a config with %s gives the same result as a clean one', async (_, config) => {
  const [sandbox, reference] = [await createSandbox(), await createSandbox()];
  expect((await sandbox.install(config)).stdout).toBe((await reference.install(clean)).stdout);
  expect(sandbox.read('.claude/settings.json')).toBe(reference.read('.claude/settings.json'));
  expect(decisionOf(await createCaller(sandbox).shell('rm x'))).toBe('deny');
});

test('agenthooks.yml is accepted, but not beside agenthooks.yaml', async () => {
  const sandbox = await createSandbox();
  sandbox.write('agenthooks.yml', clean);
  expect((await sandbox.agenthooks(['install'])).exitCode).toBe(0);
  sandbox.write('agenthooks.yaml', clean);
  expect((await sandbox.agenthooks(['install'])).stderr).toContain('Keep one');
});

test('install names an event on which a hook can never fire', async () => {
  const sandbox = await createSandbox();
  const { stdout } = await sandbox.install(hook('on: [pre-edit, pre-commit]', 'match: AKIA', 'deny: No keys.'));
  expect(stdout).toContain('hooks.check.match: can never match on pre-commit.');
  expect(stdout).not.toContain('never match on pre-edit');
});
