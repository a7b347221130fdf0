import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProvider } from '../../src/providers/table.ts';
import { createSandbox, projectRoot } from '../support/sandbox.ts';

const expected = {
  claude: {
    'pre-tool-use.shell.json': { event: 'pre-tool', tool: { class: 'shell', name: 'Bash', command: 'echo hello' } },
    'pre-tool-use.shell-in-subagent.json': { session: { agent: 'a03eb3162cc32146b' } },
    'pre-tool-use.read.json': { files: ['README.md'], tool: { class: 'read' } },
    'post-tool-use.edit.json': { event: 'post-tool', files: ['a.txt'], tool: { class: 'edit' } },
    'pre-tool-use.web-fetch.json': { tool: { class: 'fetch' } },
    'pre-tool-use.agent.json': { tool: { class: 'agent' } },
    'pre-tool-use.mcp-plugin.json': { tool: { class: 'mcp', mcp: { server: 'plugin:pl:ps', tool: 'echo' } } },
    'post-tool-use-failure.shell.json': { event: 'tool-error', tool: { output: 'Exit code 3\noops' } },
    'user-prompt-submit.json': {
      event: 'prompt',
      prompt: 'hello',
      session: { turn: 'f3b47127-962e-4adf-ae33-6a74f43d4107' },
    },
    'subagent-stop.compaction.json': { event: 'claude:SubagentStop' },
    'interrupt.json': { event: 'claude:Interrupt' },
  },
  codex: {
    'pre-tool-use.apply-patch-multi.json': { files: ['f.txt', 'd.txt', 'sub/g.txt', 'gone.txt'] },
    'post-tool-use.apply-patch-multi.json': { files: ['f.txt', 'sub/g.txt'], tool: { class: 'edit' } },
    'post-tool-use.bash.json': { tool: { id: 'call_1', command: 'echo hi', output: 'hi\n' } },
    'pre-tool-use.mcp.json': { tool: { mcp: { server: 'my_demo', tool: 'echo_text' } } },
    'pre-tool-use.view-image.json': { files: ['p.png'], tool: { class: 'read' } },
    'pre-tool-use.spawn-agent-v2.json': { tool: { class: 'agent' } },
    'permission-request.bash.json': { event: 'permission', tool: { id: '' } },
    'pre-model-request.json': { event: 'codex:PreModelRequest' },
  },
};

test.each(Object.keys(expected))('every captured %s payload reaches a hook as an event', async (provider) => {
  const sandbox = await createSandbox();
  const on = Object.keys(findProvider(provider).events).map((native) => `${provider}:${native}`);
  await sandbox.install({ providers: provider, hooks: { record: { on, run: 'cat > ../event.json' } } });
  for (const name of ['a.txt', 'f.txt', 'sub/g.txt']) sandbox.write(name, '');
  const directory = join(projectRoot, 'test/fixtures', provider);
  const names = readdirSync(directory).filter((name) => name.endsWith('.json'));
  expect(names).toEqual(expect.arrayContaining(Object.keys(expected[provider])));
  for (const name of names) {
    const input = readFileSync(join(directory, name), 'utf8').replaceAll('/home/dev/repo', sandbox.root);
    const raw = JSON.parse(input);
    const result = await sandbox.agenthooks(['run', '--provider', provider], { input });
    expect(result, name).toMatchObject({ exitCode: 0, stdout: '{}', stderr: '' });
    const event = JSON.parse(sandbox.read('../event.json'));
    expect(event, name).toMatchObject({
      provider,
      native: raw.hook_event_name,
      session: { id: raw.session_id },
      cwd: raw.cwd,
      root: sandbox.root,
      raw,
    });
    expect(event, name).toMatchObject(expected[provider][name] ?? {});
  }
});
