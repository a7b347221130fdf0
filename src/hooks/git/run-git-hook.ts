import { git, splitOnNul } from '../../git/run-git.ts';
import { findWorktree } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { createOptionalStore } from '../../store/optional-store.ts';
import { whileInterruptible } from '../../system/interruption.ts';
import { warn, writeStderr } from '../../system/stdio.ts';
import { logFiring } from '../firing-record.ts';
import { loadConfigInForce } from '../load-config.ts';
import { pruneIfDue } from '../prune.ts';
import { runHooks } from '../run-hooks.ts';
import { selectHooks } from '../select-hooks.ts';
import { dropSwitchedOff } from '../switches.ts';

/** What a shim calls. Returns the exit code for git. */
export async function runGitHook(name: string, args: readonly string[]): Promise<number> {
  const startedAt = Date.now();
  const workspace = findWorktree('.');
  if (!workspace) return 0;
  const { root } = workspace;
  const config = loadConfigInForce(workspace);
  for (const notice of config.notices) warn(notice);
  const event: HookEvent = {
    provider: 'git',
    event: name,
    native: name,
    session: { id: '' },
    cwd: root,
    root,
    files: [],
    raw: { args },
  };
  const listStaged = (): string[] =>
    splitOnNul(git(['diff', '--cached', '--name-only', '-z', '--diff-filter=d'], { cwd: root }));
  const selections = selectHooks(dropSwitchedOff(config.hooks, workspace), event, () => ({
    files: listStaged(),
    deleted: [],
  }));
  const results = await whileInterruptible((signal) =>
    runHooks(selections, { event, workspace, env: process.env, args, stdin: '', signal }),
  );
  const failures = results.filter(({ status }) => status !== 'passed');
  for (const { hook, cause, output, verdict } of failures)
    writeStderr(`${hook.name} failed: ${verdict.reason ?? cause}\n${output}`);
  createOptionalStore().attempt((store) => {
    logFiring(store, { event, startedAt, results, decision: failures.length > 0 ? 'deny' : undefined });
    pruneIfDue(store);
  });
  return failures.length > 0 ? 1 : 0;
}
