import { join } from 'node:path';
import type { Config } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import { statePath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import { launcherPath } from '../launcher.ts';
import { type Plan, planEdits } from '../plan.ts';

const marker = '# Written by `agenthooks install`.';

/** Without a config, the shims go. */
export function planGitShims(workspace: Workspace, config: Config | undefined): Partial<Plan> {
  return planEdits((files) => {
    for (const name of ['pre-commit'].filter(isGitEvent)) {
      const shim = `#!/bin/sh\n${marker}\nexport AGENTHOOKS_HOME=${quoteForShell(statePath())}\nah=${quoteForShell(launcherPath())}\nset -- run --provider git --event ${name} -- "$@"\n[ -r "$ah" ] && . "$ah"\nexit 0\n`;
      files.edit(
        join(workspace.commonDirectory, 'hooks', name),
        (text) => {
          if (text === undefined || text.includes(marker)) return config && shim;
          if (config) throw new Error(`another ${name} hook is installed.`);
          return text;
        },
        0o755,
      );
    }
    return [];
  });
}
