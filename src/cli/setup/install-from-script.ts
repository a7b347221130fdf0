import { builtins } from '../../builtins/table.ts';
import { isInstalled } from '../../config/approvals.ts';
import { findConfigPaths } from '../../config/config-files.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { claimIdentity } from '../../install/clone/claim-identity.ts';
import { findReasonToSkip } from '../../install/clone/package-script.ts';
import { planApproval } from '../../install/clone/plan-approval.ts';
import { mendWiring } from '../../install/git/mend-wiring.ts';
import { registerExecutable } from '../../install/launcher/launcher.ts';
import { mergePlans } from '../../install/plan.ts';
import { providers } from '../../providers/table.ts';
import { describeError } from '../../system/errors.ts';
import { warn } from '../../system/stdio.ts';
import type { JsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { printPlan } from './plan-report.ts';

/**
 * `install`, as a package's install script runs it. It never fails the package's installation, writes a config or
 * replaces an approved one.
 */
export async function installFromScript(options: JsonOption, install: () => Promise<number>): Promise<void> {
  try {
    const workspace = findCurrentWorkspace();
    const hasConfig = findConfigPaths('repository', workspace.root).length > 0;
    const reason =
      findReasonToSkip(workspace) ?? (hasConfig ? undefined : 'there is no config (see `agenthooks init`)');
    if (reason) return warn(`no hooks were installed: ${reason}.`);
    if (isInstalled(workspace)) rewireApprovedHooks(workspace);
    const { replacesApproved, differences } = planApproval(workspace, readConfig(workspace, providers, builtins));
    if (!replacesApproved) return void (await install());
    const closing =
      'The config has changed. The approved hooks stay in force until you run `agenthooks install` yourself.';
    printPlan(options, { plan: mergePlans([]), applied: false, hooks: differences, closing });
  } catch (error) {
    warn(`${describeError(error)}\nFix that, then run \`agenthooks install\`.`);
  }
}

/**
 * Wires the approved hooks again. The package manager may just have moved the executable, or let another tool write
 * over the shims.
 */
function rewireApprovedHooks(workspace: Workspace): void {
  claimIdentity(workspace);
  registerExecutable(workspace);
  for (const notice of mendWiring(workspace)) warn(notice);
}
