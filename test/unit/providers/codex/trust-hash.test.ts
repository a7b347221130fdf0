import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trustHash } from '../../../../src/providers/codex/trust-hash.ts';
import { projectRoot } from '../../../support/sandbox.ts';

test("our hash is Codex's, for each captured entry of the kind we write", () => {
  const vectors = readFileSync(join(projectRoot, 'test/fixtures/codex/trust-hash-vectors.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const withoutMatcher = vectors.filter(({ canonical }) => !canonical.includes('matcher'));
  expect(withoutMatcher.length).toBeGreaterThan(5);
  for (const { event, canonical, hash } of withoutMatcher) {
    const handler = Object.fromEntries(Object.entries(JSON.parse(canonical).hooks[0]).reverse());
    expect(trustHash({ native: event, handler })).toBe(hash);
  }
});
