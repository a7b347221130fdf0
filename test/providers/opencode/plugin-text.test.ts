import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { opencode } from '../../../src/providers/opencode/opencode.ts';
import { hashPlugin, isOurPlugin, pluginHashes, renderPlugin } from '../../../src/providers/opencode/plugin-text.ts';
import { launcherExpression } from '../../../src/providers/shared/entry-command.ts';

const current = renderPlugin(opencode, [{ native: 'tool.execute.before', tools: ['bash'] }, { native: 'dispose' }]);
const readEarlier = (name: string): string =>
  readFileSync(new URL(`../../fixtures/earlier-plugins/${name}.js`, import.meta.url), 'utf8');

test("the plugin's hash is listed, so that later releases know it", () => {
  expect(pluginHashes.at(-1)).toBe(hashPlugin(current));
});

test('the plugin finds the launcher as entries do, and names none of our own files', () => {
  expect(current).toContain(`'ah="${launcherExpression}"; [ -r "$ah" ] && . "$ah"'`);
  expect(current).not.toMatch(/\.ts\b|@type|@param/);
});

test.for([
  ['current', current],
  ['released', readEarlier('released')],
  ['unformatted', readEarlier('unformatted')],
] as const)('the %s plugin is ours with any entries, and not with added code', ([, text]) => {
  const addRow = (row: string): string => text.replace('entries = [\n', `$&  ${row},\n`);
  for (const same of [text, text.replaceAll('\n', '\r\n'), addRow('{"native":"dispose","seconds":1}')])
    expect(isOurPlugin(same)).toBe(true);
  for (const other of [`${text}run();`, addRow('{"native":run()}'), addRow('{}, run(), {}')])
    expect(isOurPlugin(other)).toBe(false);
});
