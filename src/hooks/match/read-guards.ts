// Asks the `pre-read` guards about a file that we put in a prompt ourselves, where no tool call would fire them.

import { resolve } from 'node:path';
import { createScope } from '../../builtins/guards/secrets/scope.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import { type PickFiles, pickSecretFiles } from '../../git/repository/project-secrets.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import { providers } from '../../providers/table.ts';
import { readGuardSettings } from './guard-settings.ts';
import { loadConfigInForce } from './load-config.ts';
import { isGuard, selectHooks } from './select-hooks.ts';
import { listToolFiles } from './tool-files.ts';

/** The secret files by the workspace's `protect-secrets`, or else the usual ones. */
export function findSecretsPick(workspace: Workspace, config = loadConfigInForce(workspace)): PickFiles {
  const hook = config.hooks.find(({ guard }) => guard === 'protect-secrets');
  return hook ? createScope(readGuardSettings(hook, workspace.root), workspace.root).pick : pickSecretFiles;
}

/** The guard that would stop some agent from reading this file. One that asks counts, since nobody is there to answer. */
export function findReadGuard(hooks: readonly ConfiguredHook[], root: string, path: string): string | undefined {
  const files = listToolFiles({ cwd: root, paths: [path] }, { event: 'pre-tool', root });
  const isSecretFor = (hook: ConfiguredHook): boolean =>
    files.files.some((name) => createScope(readGuardSettings(hook, root), root).includes(resolve(root, name)));
  const builtin = hooks.find((hook) => hook.guard === 'protect-secrets' && isSecretFor(hook));
  const guards = hooks.filter((hook) => isGuard(hook) && !hook.guard);
  if (builtin || guards.length === 0) return builtin?.name;
  const input = { path: resolve(root, path) };
  const events = providers.flatMap(({ name: provider, tools, events: natives }) => {
    const native = Object.keys(natives).find((name) => natives[name]?.event === 'pre-tool') ?? '';
    return (tools.read ?? []).map(
      (name): HookEvent => ({
        ...{ provider, event: 'pre-tool', native, session: { id: '' }, cwd: root, root, files: [], raw: {} },
        tool: { class: 'read', name, id: '', input },
      }),
    );
  });
  return events.flatMap((event) => selectHooks(guards, event, () => files))[0]?.hook.name;
}
