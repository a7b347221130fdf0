import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, projectRoot } from '../support/sandbox.ts';

test('schema.json is what the executable validates with (`dist/agenthooks schema > schema.json` updates it)', async () => {
  const { stdout } = await (await createSandbox()).agenthooks(['schema']);
  expect(JSON.parse(readFileSync(join(projectRoot, 'schema.json'), 'utf8'))).toEqual(JSON.parse(stdout));
});
