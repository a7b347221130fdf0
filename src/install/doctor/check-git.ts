import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../config/config.ts';
import { backupsFolder } from '../../git/backup/ownership.ts';
import { listHiddenWork } from '../../git/backup/recover.ts';
import { keptFolder } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { displayPath } from '../../system/paths.ts';
import { planGitWiring } from '../git/plan-wiring.ts';
import { describeDrift, type Section } from './section.ts';

export function checkGit(
  workspace: Workspace,
  gitDirectory: string,
  config: Config,
  lastFired: Section['lastFired'],
): Section {
  const { changes, problems, unwired } = planGitWiring(workspace, config);
  const lapse = `Git does not run our hooks on ${unwired.join(', ')}.`;
  const drift =
    unwired.length > 0
      ? [{ isBroken: true, problem: lapse, fix: 'agenthooks install' }, ...describeDrift({ problems })]
      : describeDrift({ changes, problems });
  const findings: Diagnosis[] = [...drift];
  const kept = join(gitDirectory, keptFolder);
  if (listHiddenWork({ root: workspace.root, gitDirectory }).length > 0) {
    const problem = `A commit has hidden your unstaged work. It is safe in ${displayPath(join(gitDirectory, backupsFolder))}.`;
    findings.push({ isBroken: false, problem, fix: 'agenthooks status' });
  }
  if (existsSync(kept)) {
    const problem = `Versions of your files were set aside in ${displayPath(kept)}.`;
    findings.push({ isBroken: false, problem, fix: 'Take what you need, then delete that folder' });
  }
  return { name: 'git', title: 'Git', wired: drift.length === 0, trusted: true, lastFired, findings };
}
