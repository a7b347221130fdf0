import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProvider } from '../../../src/providers/table.ts';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';

const expected = {
  'chat.message.json': { event: 'prompt', prompt: '"hello there"' },
  'tool.execute.before-bash.json': { tool: { class: 'shell', command: 'echo hi; env > shellenv' } },
  'tool.execute.before-apply_patch.json': { files: ['p.txt'], tool: { class: 'edit' } },
  'tool.execute.before-read.json': { files: ['a.txt'], tool: { class: 'read' } },
  'tool.execute.before-task.json': { tool: { class: 'agent' } },
  'tool.execute.before-mcp.json': { tool: { mcp: { server: 'demo', tool: 'echo_text', url: 'https://demo.test/' } } },
  'tool.execute.after-bash.json': { event: 'post-tool', tool: { id: 'call_my2wbj0d2', output: 'hi\n' } },
  'tool.execute.after-edit.json': { files: ['a.txt'], tool: { class: 'edit' } },
  'event-message.part.updated-tool-error.json': {
    event: 'tool-error',
    tool: { class: 'read', output: expect.stringContaining('File not found') },
  },
  'event-permission.asked.json': { event: 'permission' },
  'event-session.created.json': { event: 'session-start' },
  'event-session.created-subagent.json': {
    event: 'subagent-start',
    session: { agent: 'ses_d5314bc00ffeGfbxUDwGOeG1G4' },
  },
  'event-session.idle.json': { event: 'stop' },
};

test('every captured payload reaches a hook as an event', async () => {
  const sandbox = await createSandbox();
  const on = Object.keys(findProvider('opencode').events).map((native) => `opencode:${native}`);
  await sandbox.install({ providers: 'opencode', hooks: { record: { on, run: 'cat > ../event.json' } } });
  sandbox.write('a.txt', '');
  const directory = join(projectRoot, 'test/fixtures/opencode');
  expect(readdirSync(directory)).toEqual(expect.arrayContaining(Object.keys(expected)));
  for (const name of readdirSync(directory)) {
    const captured = JSON.parse(readFileSync(join(directory, name), 'utf8').replaceAll('/home/dev/repo', sandbox.root));
    const native = captured.type ?? name.replace(/(-.*)?\.json$/, '');
    const server = name.includes('mcp') ? { name: 'demo', url: 'https://demo.test/?key=secret' } : undefined;
    const input = JSON.stringify({ ...captured, server, session: { root: captured.properties?.info?.parentID } });
    const result = await sandbox.agenthooks(['run', '--provider', 'opencode', '--event', native], { input });
    expect(result, name).toMatchObject({ exitCode: 0, stdout: '{}', stderr: '' });
    const event = JSON.parse(sandbox.read('../event.json'));
    expect(event, name).toMatchObject({ native, root: sandbox.root, raw: captured, ...expected[name] });
  }
});
