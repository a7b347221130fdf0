import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listPatchPaths } from '../../../../src/providers/shared/patch-paths.ts';

test('a patch gives the paths in its headers, and none from the lines of its files', async () => {
  const path = fc.stringMatching(/^[\w.é$[][\w ./é$\]*:-]*\w$/);
  const lookalike = path.map((name) => `*** Update File: ${name}`);
  const section = fc.oneof(
    fc.tuple(path, lookalike).map(([name, line]) => ({ paths: [name], lines: [`*** Add File: ${name}`, `+${line}`] })),
    fc.tuple(path, path, lookalike).map(([from, to, line]) => ({
      paths: [from, to],
      lines: [`*** Update File: ${from}`, `*** Move to: ${to}`, '@@', ` ${line}`, `-${line}`],
    })),
    path.map((name) => ({ paths: [name], lines: [`*** Delete File: ${name}`] })),
  );
  await fc.assert(
    fc.property(fc.array(section), fc.constantFrom('\n', '\r\n'), (sections, eol) => {
      const patch = ['*** Begin Patch', ...sections.flatMap(({ lines }) => lines), '*** End Patch'].join(eol);
      expect(listPatchPaths(patch)).toEqual([...new Set(sections.flatMap(({ paths }) => paths))]);
    }),
    { seed: 1 },
  );
});
