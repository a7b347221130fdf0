// Linux's paths are compared with the real agents in test/agents/managed-settings.test.ts.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addMachineFiles, canMount } from '../../support/mounts.ts';
import { createSandbox, executable } from '../../support/sandbox.ts';

const support = '/Library/Application Support';
const profiles = '/Library/Managed Preferences';
const only = '{"allowManagedHooksOnly": true}';
const requirements = Buffer.from('allow_managed_hooks_only = true').toString('base64');

async function runDoctor(provider, files, arrange = (_sandbox) => {}) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: provider, hooks: { guard: { on: 'pre-shell', deny: 'No.' } } });
  // Stands in for macOS's converter, so the profiles here are JSON already.
  sandbox.write(
    join(sandbox.home, 'bin/plutil'),
    '#!/bin/sh\n[ "$1 $2 $3 $4" = "-convert json -o -" ] && cat "$5"',
    0o755,
  );
  arrange(sandbox);
  const [program, ...enter] = await addMachineFiles(sandbox, files);
  const env = { USER: 'dev', PATH: `${join(sandbox.home, 'bin')}:${sandbox.env.PATH}` };
  return sandbox.run(program, [...enter, executable, 'doctor'], { env });
}

describe.runIf(canMount)('managed settings', () => {
  test.each([
    ['claude', `${support}/ClaudeCode/managed-settings.json`, `\uFEFF${only}\r\n`],
    ['claude', `${support}/ClaudeCode/managed-settings.d/10-hooks.json`, only],
    ['claude', `${profiles}/dev/com.anthropic.claudecode.plist`, only],
    ['codex', `${profiles}/com.openai.codex.plist`, JSON.stringify({ requirements_toml_base64: requirements })],
    ['copilot', `${support}/GitHubCopilot/managed-settings.json`, only],
    ['gemini', `${support}/GeminiCli/system-defaults.json`, '// Ours\n{"hooksConfig": {"disabled": ["agenthooks"]}}'],
  ])("%s's in %s are a failure that names the file", async (provider, path, text) => {
    expect(await runDoctor(provider, { [path]: text })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(`Ask your administrator to remove .* ${path}`),
    });
  });

  test.each([
    ['{"allowManagedHooksOnly": true,}', 'a trailing comma'],
    [Buffer.from(`\uFEFF${only}`, 'utf16le'), 'not UTF-8'],
  ])('a file that cannot be read is a warning that says why', async (content, cause) => {
    expect(await runDoctor('claude', { '/etc/claude-code/managed-settings.json': content })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(`may forbid our hooks.*${cause}`),
    });
  });

  test("the copy of an organization's server settings is a warning", async () => {
    const fetch = (sandbox) => sandbox.write(join(sandbox.home, '.claude/remote-settings.json'), only);
    expect(await runDoctor('claude', {}, fetch)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`organization's settings have "allowManagedHooksOnly"`),
    });
  });
});
