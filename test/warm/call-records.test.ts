import { expect, test } from 'vitest';
import { arrange } from './arrange.ts';

test("the worker records a call's start and end, and looks at the files that it names", async () => {
  const { sandbox, worker, payload, fireWarm } = await arrange({ gate: { on: 'stop', run: 'true' } });
  const call = { tool_name: 'Bash', tool_input: { command: 'cd lib && echo new > a.ts' }, tool_use_id: 'call' };
  sandbox.write('lib/a.ts', 'old\n');
  await fireWarm(payload('PreToolUse', call));
  sandbox.write('lib/a.ts', 'new\n');
  await fireWarm(payload('PostToolUse', call), { native: 'PostToolUse' });
  expect(worker.select('SELECT files, doubt FROM tool_calls WHERE endedAt ORDER BY id')[0]).toEqual({
    files: '["lib/a.ts"]',
    doubt: null,
  });
  const versions = worker.select("SELECT content FROM file_versions WHERE path = 'lib/a.ts' ORDER BY id");
  expect([versions.length, versions[1].content]).toEqual([2, await sandbox.git('hash-object', 'lib/a.ts')]);
});

test('the worker also records a wait for permission, and a call that failed', async () => {
  const { worker, payload, fireWarm } = await arrange({ gate: { on: 'stop', run: 'true' } });
  const call = { tool_name: 'Bash', tool_input: { command: 'touch a.ts' }, tool_use_id: 'call' };
  for (const native of ['PreToolUse', 'PermissionRequest', 'PostToolUseFailure'])
    await fireWarm(payload(native, call), { native });
  expect(worker.select("SELECT doubt FROM tool_calls WHERE endedAt AND key = 'call'")[0]).toEqual({ doubt: 'asked' });
});
