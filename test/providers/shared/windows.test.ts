// What a teammate on Windows gets from the committed files. Each command runs in PowerShell as its agent starts it.
import { describe, expect, test } from 'vitest';
import { writeReleasedEntries } from '../../support/released-entries.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { tools } from '../../support/tools.ts';

const files = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  copilot: '.github/hooks/agenthooks.json',
  cursor: '.cursor/hooks.json',
  gemini: '.gemini/settings.json',
};
const providers = [...Object.keys(files), 'opencode'];
const hooks = { guard: { on: ['pre-tool', 'post-tool'], deny: 'No.' } };
const payload = JSON.stringify({ session_id: 'one', tool_input: { content: 'x'.repeat(200_000) } });

const listHandlers = (text) =>
  Object.values<{ hooks? }[]>(JSON.parse(text).hooks)
    .flat()
    .flatMap((item) => item.hooks ?? item);

describe.skipIf(!tools.pwsh)('in PowerShell', () => {
  async function arrange() {
    const sandbox = await createSandbox();
    await sandbox.install({ providers, hooks });
    const env = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
    const powershell = (flags, command) =>
      sandbox.run(tools.pwsh, [...flags, command.replaceAll('/bin/sh', '/bin/no-such-sh')], { input: payload, env });
    return { sandbox, powershell };
  }

  const asCopilot = { flags: ['-nop', '-nol', '-c'], pick: (each) => each.powershell ?? each.bash ?? each.command };
  const asVsCode = { flags: ['-c'], pick: (each) => each.windows ?? each.powershell ?? each.command };
  const asCodex = { flags: ['-NoProfile', '-Command'], pick: (each) => each.commandWindows ?? each.command };

  test.for([
    { agent: 'Copilot', file: files.copilot, ...asCopilot },
    { agent: 'Copilot', file: files.claude, ...asCopilot },
    { agent: 'VS Code', file: files.copilot, ...asVsCode },
    { agent: 'VS Code', file: files.claude, ...asVsCode },
    { agent: 'Codex', file: files.codex, ...asCodex },
  ])('$agent gets success and silence from every entry in $file', async ({ file, flags, pick }) => {
    const { sandbox, powershell } = await arrange();
    const commands = listHandlers(sandbox.read(file)).map(pick);
    expect(commands.length).toBeGreaterThanOrEqual(8);
    for (const command of new Set(commands)) {
      expect(await powershell(flags, command)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
    }
  });

  // These have one command for all systems. They block only on exit code 2, or on a reply of the wrong shape.
  const asCursor = (command) => `Get-Content -LiteralPath 'payload.json' -Raw | & { $input | ${command} }`;
  test.for([
    { agent: 'Cursor', file: files.cursor, wrap: asCursor },
    { agent: 'Cursor', file: files.claude, wrap: asCursor },
    { agent: 'Claude without Git Bash', file: files.claude, wrap: (command) => command },
  ])('$agent is not blocked by the entry before a tool in $file', async ({ file, wrap }) => {
    const { sandbox, powershell } = await arrange();
    sandbox.write('payload.json', payload);
    const { command } = listHandlers(sandbox.read(file)).find((each) => /--event preToolUse/i.test(each.command));
    const result = await powershell(['-NoProfile', '-NonInteractive', '-Command'], wrap(command));
    expect([0, 1]).toContain(result.exitCode);
    expect(result).toMatchObject({ stdout: '', stderr: expect.stringContaining('no-such-sh') });
  });
});

test.for([
  { platform: 'win32', hooksTools: false },
  { platform: 'darwin', hooksTools: true },
])("on $platform, OpenCode's plugin hooks tools: $hooksTools", async ({ platform, hooksTools }) => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers, hooks });
  const script = `const { default: plugin } = await import('./.opencode/plugins/agenthooks.js');
    Object.defineProperty(process, 'platform', { value: '${platform}' });
    console.log('tool.execute.before' in (await plugin({ client: {}, directory: '.' })));`;
  expect((await sandbox.run('node', ['--input-type=module', '-e', script])).stdout).toBe(String(hooksTools));
});

describe('the entries of release 0.1.0', () => {
  const listCommands = (text) => listHandlers(text).map(({ command, bash }) => command ?? bash);

  test('are upgraded where they stand, with the same commands and the same trust', async () => {
    const sandbox = await createSandbox();
    const released = writeReleasedEntries(sandbox);
    await sandbox.commitAll();
    await sandbox.agenthooks(['install', '--no-trust'], { reject: true });
    const fresh = await createSandbox();
    await fresh.install(released['agenthooks.yaml']);
    for (const file of Object.values(files)) {
      expect(listCommands(sandbox.read(file)), file).toEqual(listCommands(released[file]));
      expect(sandbox.read(file), file).toBe(fresh.read(file));
    }
    const trust = sandbox.read(`${sandbox.home}/.codex/config.toml`);
    expect(trust).toContain(released['~/.codex/config.toml']);
  });

  test.for(['uninstall', 'install, uninstall'])('go without a trace after %s', async (commands) => {
    const sandbox = await createSandbox();
    writeReleasedEntries(sandbox);
    for (const command of commands.split(', ')) await sandbox.agenthooks([command], { reject: true });
    expect(await sandbox.git('ls-files', '--others')).toBe('agenthooks.yaml');
  });
});

test.for([
  '{\n  "hooksConfig": { "disabled": ["lint"] }\n}\n',
  '{\r\n\t"hooksConfig": {\r\n\t\t"disabled": [ ] // none\r\n\t}\r\n}',
  '{"hooksConfig":{"notifications":false}}',
  '{ "hooksConfig": {} }',
  '{}',
])("Gemini's list of disabled hooks gets our Windows name once, and is restored: %j", async (original) => {
  const sandbox = await createSandbox();
  sandbox.write(files.gemini, original);
  await sandbox.install({ providers: 'gemini', hooks });
  await sandbox.install({ providers: 'gemini', hooks, mcp: true });
  expect(sandbox.read(files.gemini).match(/"agenthooksWindows_NT"/g)).toHaveLength(1);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read(files.gemini)).toBe(original);
});
