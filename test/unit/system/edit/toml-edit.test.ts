import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { createPlannedFiles } from '../../../../src/system/edit/planned-files.ts';
import { editTomlFile, removeTable, setTableValue } from '../../../../src/system/edit/toml-edit.ts';

const path = '/nonexistent/config.toml';
const pieces = [
  'a = 1 # note',
  '',
  '# comment',
  'list = [\n  [1],\n]',
  'text = """\n[x]\n"""',
  '[hooks]',
  '[hooks.state."k"]\nv = 1',
  '[[t]]',
];

test('tables of any name go in and come out, in any order, leaving the same bytes', async () => {
  const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom(...'a./ :"\\é]#$&'), minLength: 2 }), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(
      fc.subarray(pieces),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      names,
      (lines, eol, isEnded, keys) => {
        const original = (lines.join('\n') + (isEnded ? '\n' : '')).replaceAll('\n', eol);
        const files = createPlannedFiles(() => ({}));
        files.edit(path, () => original);
        for (const value of ['old', 'new $&']) {
          editTomlFile(files, path, (document) => {
            for (const key of keys) setTableValue(document, ['hooks', 'state', key], 'hash', value);
          });
        }
        for (const key of keys) expect(parse(files.read(path)).hooks.state[key]).toEqual({ hash: 'new $&' });
        editTomlFile(files, path, (document) => {
          for (const key of keys.toSorted()) removeTable(document, ['hooks', 'state', key]);
        });
        expect(files.read(path)).toBe(original);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
