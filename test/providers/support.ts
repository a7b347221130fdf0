import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findProvider } from '../../src/providers/table.ts';
import { createSandbox, projectRoot } from '../support/sandbox.ts';

export function readFixture(sandbox, provider, name) {
  return readFileSync(join(projectRoot, 'test/fixtures', provider, name), 'utf8').replaceAll(
    '/home/dev/repo',
    sandbox.root,
  );
}

/** Sends each captured payload through the executable. Returns, by file name, the event that a hook got. */
export async function replayFixtures(provider, listArguments) {
  const sandbox = await createSandbox();
  const { events, noOpinion } = findProvider(provider);
  const on = Object.keys(events).map((native) => `${provider}:${native}`);
  await sandbox.install({ providers: provider, hooks: { record: { on, run: 'cat > ../event.json' } } });
  sandbox.write('a.txt', '');
  const seen = {};
  for (const [index, name] of readdirSync(join(projectRoot, 'test/fixtures', provider)).entries()) {
    const raw = JSON.parse(readFixture(sandbox, provider, name));
    // Some were captured from one event, which would then run its hooks only once.
    if (raw.timestamp)
      raw.timestamp = typeof raw.timestamp === 'number' ? index + 1 : new Date(index + 1).toISOString();
    const result = await sandbox.agenthooks(['run', ...listArguments(name)], { input: JSON.stringify(raw) });
    expect(result, name).toMatchObject({ exitCode: 0, stdout: noOpinion, stderr: '' });
    seen[name] = JSON.parse(sandbox.read('../event.json'));
    expect(seen[name], name).toMatchObject({ provider, cwd: raw.cwd, root: sandbox.root, raw });
  }
  return seen;
}
