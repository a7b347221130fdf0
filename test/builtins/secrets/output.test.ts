import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../../support/agent-events.ts';
import { createSecretsSandbox, keyLines, maskOf, privateKey, readState, value } from '../../support/secrets.ts';
import { waitUntil } from '../../support/waiting.ts';
import { watchWarmWorker } from '../../support/warm.ts';

const ran = { tool_name: 'Bash', tool_input: { command: 'npm start' } };

/** What Claude's model is shown of this output. */
async function show(sandbox, stdout, fields = {}) {
  const reply = await createCaller(sandbox).send('PostToolUse', {
    ...ran,
    tool_response: { stdout, stderr: '' },
    ...fields,
  });
  return reply.hookSpecificOutput?.updatedToolOutput.stdout ?? stdout;
}

test("a value is masked in Claude's own shape, and nothing else changes", async () => {
  const sandbox = await createSecretsSandbox();
  const response = { stdout: `port 3000, key ${value}`, stderr: `${value}!`, interrupted: false };
  const reply = await createCaller(sandbox).send('PostToolUse', { ...ran, tool_response: response });
  const mask = maskOf('API_KEY');
  expect(reply.hookSpecificOutput.updatedToolOutput).toEqual({
    stdout: `port 3000, key ${mask}`,
    stderr: `${mask}!`,
    interrupted: false,
  });
});

test('a masked Codex result says that its exit code is lost', async () => {
  const sandbox = await createSecretsSandbox();
  const reply = await createCaller(sandbox, 'codex').send('PostToolUse', { ...ran, tool_response: `key ${value}` });
  expect(reply).toMatchObject({ decision: 'block', reason: `key ${maskOf('API_KEY')}` });
  expect(contextOf(reply)).toContain('exit code is lost');
});

test('Gemini gets the text of its result, and not our JSON', async () => {
  const sandbox = await createSecretsSandbox({}, ['gemini']);
  const fields = {
    ...ran,
    tool_name: 'run_shell_command',
    tool_response: { llmContent: `Output: ${value}`, returnDisplay: value },
  };
  const { reason } = await createCaller(sandbox, 'gemini').send('AfterTool', fields);
  expect(reason.split('\n')[0]).toBe(`Output: ${maskOf('API_KEY')}`);
});

test('where the output cannot be replaced, the person is told which key leaked', async () => {
  const sandbox = await createSecretsSandbox();
  const reply = await createCaller(sandbox).send('PostToolUseFailure', { ...ran, error: `Exit code 1\n${value}` });
  expect(reply.systemMessage).toContain('The value of API_KEY reached the model');
  expect(JSON.stringify(reply) + readState(sandbox)).not.toContain(value);
});

test('an ordinary result is answered warm, a new secret counts at once, and none is stored', async () => {
  const sandbox = await createSecretsSandbox();
  const worker = watchWarmWorker(sandbox);
  sandbox.write('packages/api/package.json', '{}');
  await show(sandbox, 'the first call');
  await worker.ready();
  await waitUntil(async () => {
    const before = worker.readAnswers();
    expect(await show(sandbox, 'an ordinary result')).toBe('an ordinary result');
    return worker.readAnswers() !== before;
  });
  sandbox.write('packages/api/.env.local', 'DB_PASSWORD=only-just-written\n');
  expect(await show(sandbox, `only-just-written ${value}`)).toBe(`${maskOf('DB_PASSWORD')} ${maskOf('API_KEY')}`);
  expect(readState(sandbox)).not.toMatch(new RegExp(`${value}|only-just-written`));
});

test('values are found in files as people save them', async () => {
  const sandbox = await createSecretsSandbox();
  sandbox.write('.env', '\uFEFFA_KEY=after-the-mark\r\nexport B_KEY="in two\r\nlines of a value" # why\r\n');
  sandbox.write('.env.windows', Buffer.from('\uFEFFC_KEY=from-powershell\r\n', 'utf16le'));
  sandbox.write('certs/server.key', privateKey);
  sandbox.write('src/a/b/c/d/e/.env', 'D_KEY=deep-but-nearby\n');
  const printed = ['after-the-mark', 'lines of a value', 'from-powershell', keyLines[1], 'deep-but-nearby'].join(' ');
  expect(await show(sandbox, printed, { cwd: sandbox.path('src/a/b/c/d/e') })).toBe(
    ['A_KEY', 'B_KEY', 'C_KEY', 'server.key', 'D_KEY'].map(maskOf).join(' '),
  );
});

test("a linked worktree masks the main checkout's values", async () => {
  const sandbox = await createSecretsSandbox();
  const linked = join(sandbox.base, 'linked');
  await sandbox.git('worktree', 'add', '-q', linked);
  expect(await show(sandbox, value, { cwd: linked })).toBe(maskOf('API_KEY'));
});

test('a value stops being secret when it is committed, and not when it is staged', async () => {
  const sandbox = await createSecretsSandbox();
  sandbox.write('.env.example', `API_KEY=${value}\n`);
  await sandbox.git('add', '-f', '.env', '.env.example');
  expect(await show(sandbox, value)).toBe(maskOf('API_KEY'));
  await sandbox.git('rm', '-q', '--cached', '.env');
  await sandbox.commitAll();
  expect(await show(sandbox, value)).toBe(value);
});

test.for([
  [{ with: { mask: false } }, `${value} in-another-file`],
  [{ with: { files: 'src/deep/app.ini' }, exclude: '.env' }, `${value} ${maskOf('password')}`],
])('the settings %j count', async ([settings, shown]) => {
  const sandbox = await createSecretsSandbox({ 'protect-secrets': settings });
  sandbox.write('src/deep/app.ini', '[db]\npassword = in-another-file\n');
  expect(await show(sandbox, `${value} in-another-file`)).toBe(shown);
});
