import { join } from 'node:path';
import { builtins } from '../../builtins/table.ts';
import { isInstalled } from '../../config/approvals.ts';
import { findConfigPaths } from '../../config/config-files.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import { loadAndRecordIdleHooks } from '../../hooks/git/idle-record.ts';
import { claimIdentity } from '../../install/clone/claim-identity.ts';
import { isPackageInstallScript } from '../../install/clone/package-script.ts';
import { planApproval } from '../../install/clone/plan-approval.ts';
import { mendEveryClone, recordWiring } from '../../install/git/mend-wiring.ts';
import { isLauncherCurrent, registerExecutable } from '../../install/launcher/launcher.ts';
import { recordInstallPath } from '../../install/launcher/record-path.ts';
import { mergePlans } from '../../install/plan.ts';
import { planCommitted, planInstall } from '../../install/plan-install.ts';
import { providers } from '../../providers/table.ts';
import { displayPath, isInside } from '../../system/paths.ts';
import { pluralize } from '../../system/text.ts';
import { type JsonOption, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { initialize } from './init.ts';
import { installFromScript } from './install-from-script.ts';
import { requirePerson } from './persons-decision.ts';
import { applyPlan, type InitReport, printPlan } from './plan-report.ts';

interface InstallOptions extends JsonOption {
  user?: boolean;
  check?: boolean;
  dryRun?: boolean;
  trust: boolean;
  yes?: boolean;
}

const firstSteps =
  'Restart any agent that is running, and commit the new files for your team. `agenthooks log` shows what the hooks do.';

export const registerInstall: RegisterCommand = (cli) => {
  withJsonOption(cli.command('install', 'Approve the config, and wire it into git and the listed agents'))
    .option('--user', 'Install into your own settings, for every repository')
    .option('--check', 'Change nothing; exit 1 if the committed files are out of date')
    .option('--dry-run', 'Show what would change')
    .option('--no-trust', "Do not mark our entries as trusted in an agent's settings")
    .option('--yes', "Replace an approved config from an agent's shell")
    .example('  agenthooks install')
    .example('  agenthooks install --check')
    .action((options: InstallOptions) => {
      const isUnasked = isPackageInstallScript() && !options.user && !options.check && !options.dryRun;
      return isUnasked ? installFromScript(options, () => install(options)) : install(options);
    });
};

async function install(options: InstallOptions, init?: InitReport): Promise<number> {
  const workspace = options.user ? undefined : findCurrentWorkspace();
  const config = readConfig(workspace, providers, builtins);
  if (workspace && !config.sources.repository && !config.sources.local && !config.sources.user) {
    const absence = `there is no ${displayPath(join(workspace.root, 'agenthooks.yaml'))}.`;
    if (findConfigPaths('repository', workspace.mainRoot).length > 0)
      throw new Error(`${absence} Run this in the main checkout, ${displayPath(workspace.mainRoot)}.`);
    if (isInstalled(workspace)) throw new Error(`${absence} Restore it, or run \`agenthooks uninstall\`.`);
    if (options.check) throw new Error(`${absence} Run \`agenthooks init\`.`);
    const report = await initialize(workspace, !options.dryRun);
    if (!options.dryRun) return install(options, report);
    printPlan(options, { plan: mergePlans([]), applied: false, init: report, closing: 'Nothing was changed.' });
    return 0;
  }
  const approval = planApproval(workspace, config);
  if (!options.check && !options.dryRun) {
    if (approval.replacesApproved) requirePerson(options, 'replacing the approved hooks', 'install');
    if (workspace) claimIdentity(workspace);
  }
  const plan = await planInstall(workspace, config, options.trust);
  const hooks = approval.differences;

  if (options.check) {
    // Only committed files are compared, since CI has a fresh clone with no shims, trust or approvals.
    const shared = workspace && (await planCommitted(workspace, config));
    const isCommitted = (path: string): boolean =>
      !workspace ||
      (isInside(workspace.root, path) &&
        !isInside(workspace.commonDirectory, path) &&
        (shared?.changes.some((change) => change.path === path) ?? false));
    const changes = plan.changes.filter(({ path }) => isCommitted(path));
    const closing = changes.length > 0 ? 'Out of date. Run `agenthooks install` and commit the result.' : 'Up to date.';
    printPlan(options, { plan: { ...plan, changes }, applied: false, closing });
    return changes.length + plan.problems.length > 0 ? 1 : 0;
  }
  if (options.dryRun) {
    printPlan(options, { plan, applied: false, hooks, closing: 'Nothing was changed.' });
    return plan.problems.length > 0 ? 1 : 0;
  }
  const isCurrent = !approval.isPending && plan.changes.length === 0 && isLauncherCurrent(workspace);
  approval.apply();
  registerExecutable(workspace);
  recordInstallPath(workspace);
  const applied = applyPlan(plan);
  plan.remember();
  if (workspace) {
    loadAndRecordIdleHooks(workspace);
    recordWiring(workspace);
  }
  // The user's hooks apply in every clone, and may now be on a git event that some clone has no shim for.
  if (approval.changesUserHooks) mendEveryClone();
  const outcome = `${isCurrent ? 'Already installed' : 'Installed'}: ${pluralize(config.hooks.length, 'hook')}.`;
  const closing = init ? `${outcome}\n${firstSteps}` : outcome;
  printPlan(options, { plan: applied, applied: true, hooks, closing, init });
  return applied.problems.length > 0 ? 1 : 0;
}
