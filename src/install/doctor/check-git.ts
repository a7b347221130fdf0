import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../config/config.ts';
import { backupsFolder } from '../../git/backup/ownership.ts';
import { keptFolder } from '../../git/backup/settle.ts';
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
  const [backups, kept] = [join(gitDirectory, backupsFolder), join(gitDirectory, keptFolder)];
  if (existsSync(backups)) {
    const problem = `A commit is running its hooks, or was cut short. Your unstaged work is safe in ${displayPath(backups)}.`;
    findings.push({ isBroken: false, problem, fix: 'agenthooks run pre-commit' });
  }
  if (existsSync(kept)) {
    const problem = `Versions of your files were set aside in ${displayPath(kept)}.`;
    findings.push({ isBroken: false, problem, fix: 'Take what you need, then delete that folder' });
  }
  return { name: 'git', title: 'Git', wired: drift.length === 0, trusted: true, lastFired, findings };
}
