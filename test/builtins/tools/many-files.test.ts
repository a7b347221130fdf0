import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';
import { tools } from '../../support/tools.ts';

test.runIf(tools.shellcheck && availableParallelism() > 1)(
  'a per-file tool gets a long list in parts, side by side',
  async () => {
    const box = await createSandbox();
    // Each process waits until the other has started.
    const wrapper = `#!/bin/sh
echo "$(($# - 2))" >> ~/calls
while [ $# -gt 3 ] && [ -e ~/calls ] && [ "$(wc -l < ~/calls)" -lt 2 ]; do sleep 0.05; done
exec '${tools.shellcheck}' "$@"
`;
    box.write('../bin/shellcheck', wrapper, 0o755);
    Object.assign(box.env, { PATH: `${box.path('../bin')}:${box.env.PATH}`, AGENTHOOKS_TEST_LIMITS: 'cores=2' });
    await box.install({ use: 'shellcheck', hooks: { shellcheck: { timeout: '60s' } } });
    for (let index = 0; index < 9; index++) box.write(`${index}.sh`, `#!/bin/sh\necho ${index % 8 ? 'a' : '$1'}\n`);
    await box.git('add', '-A');
    const { exitCode, stderr } = await box.run('git', ['commit', '-m', 'Test']);
    expect(exitCode).toBe(1);
    expect(stderr.match(/\d\.sh(?= line)/g)).toEqual(['0.sh', '8.sh']);
    expect(box.read(`${box.home}/calls`).split('\n').sort()).toEqual(['', '4', '5']);
  },
);
