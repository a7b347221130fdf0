import { existsSync, rmSync } from 'node:fs';
import { approvalDirectory } from '../../config/approvals.ts';
import { removeCheckouts } from '../../git/scratch/kept-checkouts.ts';
import { detachFromOriginal } from '../../install/clone/claim-identity.ts';
import { writeExecutableTable } from '../../install/launcher/launcher.ts';
import { planInstall } from '../../install/plan-install.ts';
import { stopWarmWorkers } from '../../warm/supervise.ts';
import { type JsonOption, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { requirePerson } from './persons-decision.ts';
import { applyPlan, printPlan } from './plan-report.ts';

interface UninstallOptions extends JsonOption {
  user?: boolean;
  yes?: boolean;
}

export const registerUninstall: RegisterCommand = (cli) => {
  withJsonOption(cli.command('uninstall', 'Take out what install wrote, and forget the approvals'))
    .option('--user', 'Undo `install --user`')
    .option('--yes', "Do it from an agent's shell")
    .action(uninstall);
};

async function uninstall(options: UninstallOptions): Promise<number> {
  const workspace = options.user ? undefined : findCurrentWorkspace();
  if (existsSync(approvalDirectory(workspace)))
    requirePerson(options, 'removing the approved hooks', `uninstall${options.user ? ' --user' : ''}`);
  if (workspace) detachFromOriginal(workspace);
  // The directory is looked up first, because applying the plan removes the clone's id, which names it.
  const approvals = approvalDirectory(workspace);
  const plan = await planInstall(workspace, undefined, false);
  const applied = applyPlan(plan);
  plan.remember();
  rmSync(approvals, { recursive: true, force: true });
  if (workspace) removeCheckouts(workspace);
  writeExecutableTable();
  stopWarmWorkers();
  printPlan(options, {
    plan: applied,
    applied: true,
    closing: plan.changes.length > 0 ? 'Uninstalled.' : 'Nothing was installed.',
  });
  return applied.problems.length > 0 ? 1 : 0;
}
