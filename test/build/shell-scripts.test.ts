import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { cloneIdFile } from '../../src/config/clone-identity.ts';
import { backupsFolder } from '../../src/git/backup/ownership.ts';
import { lookAheadFlag } from '../../src/git/changes/look-ahead.ts';
import { flagArgs, statusArgs } from '../../src/git/changes/staged-changes.ts';
import { idleFolder } from '../../src/hooks/git/idle-record.ts';
import { homesFolder } from '../../src/install/git/homes.ts';
import { ownHooksFolder, relativePathFile } from '../../src/install/git/hooks-path.ts';
import { chainedSuffix, renderShim, type ShimRequest, shebang } from '../../src/install/git/shim-script.ts';
import { renderLauncher } from '../../src/install/launcher/launcher-script.ts';
import { launcherExpression } from '../../src/providers/shared/entry-command.ts';
import { renderScript } from '../../src/system/shell-script.ts';
import { addressName } from '../../src/warm/address.ts';
import { endMark, replyMark, ticketVariable } from '../../src/warm/client-script.ts';
import { projectRoot } from '../support/sandbox.ts';
import { tools } from '../support/tools.ts';

const shims: ShimRequest[] = [
  { hook: 'pre-commit', forwards: false, when: 'unless-idle' },
  { hook: 'pre-push', forwards: true, when: 'unless-idle' },
  { hook: 'post-merge', forwards: true, when: 'never' },
  { hook: 'post-index-change', forwards: false, when: { displaced: ['pre-commit', 'pre-push'] } },
];

// In CI, a missing shellcheck is a failure.
describe.runIf(tools.shellcheck || process.env.CI)('shellcheck finds nothing in', () => {
  async function expectClean(input: string): Promise<void> {
    const args = ['--norc', '--shell=sh', '--format=gcc', '-'];
    const { stdout, exitCode } = await execa(tools.shellcheck ?? 'shellcheck', args, { input, reject: false });
    expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
  }

  test('the launcher', () => expectClean(renderLauncher()));
  test.for(shims)('the $hook shim', (request) => expectClean(shebang + renderShim(request)));
  test.for(globSync('src/**/*.sh', { cwd: projectRoot }))('%s', (path) =>
    expectClean(readFileSync(join(projectRoot, path), 'utf8')),
  );
});

test('the shim spells paths and flags as the executable does', () => {
  const shim = renderShim({ hook: 'pre-commit', forwards: true, when: 'unless-idle' });
  const paths = [backupsFolder, homesFolder, relativePathFile].map((path) => `/${path}"`);
  const commands = [statusArgs, flagArgs].map((args) => ` ${args.join(' ')} &&`);
  const others = [`/${idleFolder}\n`, `/${ownHooksFolder}$`, `${chainedSuffix}/`, ` ${lookAheadFlag} `];
  for (const text of [...paths, ...commands, ...others, `ah=${launcherExpression} `]) expect(shim).toContain(text);
});

test('the launcher spells paths and marks as the executable does', () => {
  const texts = [`/${cloneIdFile}"`, `/${addressName}"`, ` ${ticketVariable}=`, `echo ${endMark})`, `*${replyMark})`];
  for (const text of texts) expect(renderLauncher()).toContain(text);
});

test('a script gets its parameters as they are, and loses its comments', async () => {
  const value = `it's $HOME "a"\n# \\`;
  const script = renderScript('# A comment.\nprintf %s "$value" "${#count}"\n', { value, count: 10 });
  expect(script).not.toContain('A comment');
  expect((await execa('/bin/sh', ['-c', script], { env: {}, extendEnv: false })).stdout).toBe(`${value}2`);
});
