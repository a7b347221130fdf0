import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseToml } from '../../../../src/system/edit/toml-edit.ts';
import { appendListedTable, listTables, removeListedTable } from '../../../../src/system/edit/toml-lists.ts';

const own = '# Mine.\ndefault_model = "k"\n\n[[hooks]]\nevent = "Stop"\ncommand = "mine"\n';

test('appending tables and removing them in any order restores the text', async () => {
  const original = fc.constantFrom(
    '',
    own,
    own.trimEnd(),
    own.replaceAll('\n', '\r\n'),
    `${own}\n[a]\nb = 1 # c\n\n# End.\n`,
  );
  const tables = fc.array(fc.tuple(fc.string({ unit: 'grapheme' }), fc.nat()), { maxLength: 4 });
  const property = fc.property(original, tables, (text, added) => {
    const document = { path: 'config.toml', text, data: parseToml(text, '') };
    const before = listTables(document, 'hooks').length;
    for (const [command] of added) appendListedTable(document, 'hooks', { command });
    expect((parse(document.text).hooks ?? []).slice(before).map(({ command }) => command)).toEqual(
      added.map(([command]) => command),
    );
    for (const [index, [, pick]] of added.entries())
      removeListedTable(document, 'hooks', before + (pick % (added.length - index)));
    expect(document.text).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});
