import { expect, test } from 'vitest';
import { builtins } from '../../../src/builtins/table.ts';
import { tools } from '../../../src/builtins/tools/table.ts';
import { checkHook } from '../../../src/config/check-hook.ts';
import { compileFileGlobs } from '../../../src/config/compile-globs.ts';
import { mergeLayers } from '../../../src/config/merge-layers.ts';

const names =
  `a.js .a.ts a.d.ts a.json a.jsx ajs a.js.map tsconfig.json tsconfig.app.json mytsconfig.json a.md a.py a.pyi
  a.pyc a.go a.rs a.sh pnpm-lock.yaml agenthooks.yaml agenthooks.local.yaml a.yaml vendor.go a.js/b`.split(/\s+/);
const paths = ['', 'src/', '.hidden/', 'vendor/', 'x/testdata/y/', 'vendors/', 'new\nline/'].flatMap((folder) =>
  names.map((name) => folder + name),
);

test.each(Object.keys(tools))('%s is a valid hook, whose globs match what they would in a config', (name) => {
  const { settings } = builtins[name];
  const matching = ({ source }) => paths.filter((path) => new RegExp(source, 's').test(path));
  expect(checkHook(settings)).toEqual([]);
  expect(matching(settings.files)).not.toEqual([]);
  expect(matching(settings.files)).toEqual(matching(compileFileGlobs(settings.files.patterns)));
});

test('a command of its own makes a tool an ordinary hook, of which we know nothing', () => {
  const merge = (prettier) => mergeLayers({ repository: { use: { prettier: [] }, hooks: { prettier } } }, builtins);
  expect(merge({ timeout: 1 }).hooks[0].builtinTool).toBe('prettier');
  expect(merge({ run: 'prettier -w .' }).hooks[0].builtinTool).toBeUndefined();
});
