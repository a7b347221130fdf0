import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderOverview } from '../../../src/cli/status/render-overview.ts';

const text = fc.string({
  unit: fc.constantFrom('a', ' ', '漢', '😀', '\x1b', '\r', '\n', '\x9b', '\u202e'),
  size: 'medium',
});
const session = fc.record({
  ...{ provider: text, id: text, turnOpen: fc.boolean(), startedAt: fc.nat(), updatedAt: fc.nat() },
  tasks: fc.array(fc.record({ id: text, kind: fc.constant('agent'), description: text }), { maxLength: 4 }),
});
const worktree = fc
  .record({
    root: text,
    branch: text,
    notices: fc.array(text),
    sessions: fc.array(session, { minLength: 1, maxLength: 4 }),
  })
  .map((each) => ({ ...each, hidden: [], jobs: [], open: [], unreviewed: [], messages: [], denials: [] }));

test('whatever there is to show fits any size, with no control character', async () => {
  const size = fc.record({ columns: fc.integer({ min: 1, max: 100 }), rows: fc.integer({ min: 1, max: 40 }) });
  await fc.assert(
    fc.property(fc.array(worktree, { maxLength: 6 }), size, (worktrees, { columns, rows }) => {
      const lines = renderOverview(worktrees, { columns, rows, paint: (_, plain) => plain });
      expect(lines.length).toBeGreaterThan(0);
      expect(lines.length).toBeLessThanOrEqual(rows);
      expect(Math.max(...lines.map((line) => line.replace(/漢|😀/gu, '..').length))).toBeLessThanOrEqual(columns);
      expect(lines.join('')).not.toMatch(/\p{C}/u);
    }),
    { seed: 1, numRuns: 100 },
  );
});
