import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';

const plugin = '.opencode/plugins/agenthooks.js';
const config = { providers: 'opencode', mcp: true, hooks: { guard: { on: 'pre-edit', deny: 'Keep out.' } } };

test('the plugin holds no machine path and no hook text, and uninstall leaves nothing', async () => {
  const sandbox = await createSandbox();
  await sandbox.install(config);
  const text = sandbox.read(plugin) + sandbox.read('.opencode/opencode.json');
  expect(text).toContain('"tools":"^(apply_patch|edit|write)$"');
  expect([text.includes(sandbox.base), text.includes('Keep out.')]).toEqual([false, false]);
  expect((await sandbox.agenthooks(['install', '--check'])).exitCode).toBe(0);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.exists('.opencode')).toBe(false);
});

test("someone else's plugin of the same name is left alone, and named", async () => {
  const sandbox = await createSandbox();
  sandbox.write(plugin, 'export default () => ({});\n');
  await expect(sandbox.install(config)).rejects.toThrow(`${plugin} is not our plugin`);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read(plugin)).toBe('export default () => ({});\n');
});

test('the MCP server joins an opencode.jsonc, whose comments survive', async () => {
  const sandbox = await createSandbox();
  const original = '{\n  // Ours\n  "share": "disabled"\n}\n';
  sandbox.write('.opencode/opencode.jsonc', original);
  await sandbox.install(config);
  expect(sandbox.read('.opencode/opencode.jsonc')).toMatch(/\/\/ Ours.*"agenthooks"/s);
  expect(sandbox.exists('.opencode/opencode.json')).toBe(false);
  await sandbox.agenthooks(['uninstall'], { reject: true });
  expect(sandbox.read('.opencode/opencode.jsonc')).toBe(original);
});
