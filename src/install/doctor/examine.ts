import { builtins } from '../../builtins/table.ts';
import { isInstalled } from '../../config/approvals.ts';
import type { ConfigInForce } from '../../config/config-in-force.ts';
import { readConfig } from '../../config/config-on-disk.ts';
import type { Workspace } from '../../git/workspace.ts';
import { loadConfigInForce } from '../../hooks/match/load-config.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { providers } from '../../providers/table.ts';
import { listLatestFirings } from '../../store/firings.ts';
import { query } from '../../store/store.ts';
import { describeError } from '../../system/errors.ts';
import { checkNestedConfigs } from '../clone/nested-configs.ts';
import { loadProviders } from '../entries/loaded-provider.ts';
import { findLauncherProblem } from '../launcher/launcher.ts';
import { checkGit } from './check-git.ts';
import { checkProvider } from './check-provider.ts';
import { checkReviews } from './check-reviews.ts';
import { checkRunnable } from './check-runnable.ts';
import type { Section } from './section.ts';

export interface Examination {
  healthy: boolean;
  /** Whether the config on disk is the one that runs. */
  approved: boolean;
  hookCount: number;
  /** About the config and our own state. */
  findings: Diagnosis[];
  providers: Section[];
}

export async function examine(workspace: Workspace): Promise<Examination> {
  const findings: Diagnosis[] = [];
  const report = (problem: string, fix: string): void => {
    findings.push({ isBroken: true, problem, fix });
  };
  const inForce = loadConfigInForce(workspace);
  let config: Omit<ConfigInForce, 'notices'> = inForce;
  try {
    config = readConfig(workspace, providers, builtins);
    for (const notice of inForce.notices) report(notice, /`(.+)`/.exec(notice)?.[1] ?? '');
  } catch (error) {
    report(describeError(error), 'Correct it, then run `agenthooks install`');
  }
  const hasConfig = findings.length > 0 || Object.keys(config.layers).length > 0;
  const approved = hasConfig && findings.length === 0;
  if (!hasConfig) report('There is no agenthooks.yaml here.', 'agenthooks install');
  const launcherProblem = isInstalled(workspace) && findLauncherProblem(workspace);
  if (launcherProblem) report(launcherProblem, 'agenthooks install');
  findings.push(...checkRunnable(config.hooks, workspace), ...checkNestedConfigs(workspace, config.basePaths));

  let latest: ReturnType<typeof listLatestFirings> = new Map();
  try {
    latest = query((store) => listLatestFirings(store, workspace.root));
    findings.push(...query((store) => checkReviews(store, config.hooks, workspace)));
  } catch (error) {
    report(
      describeError(error),
      'Guards still run. Background work needs a writable AGENTHOOKS_HOME and a current agenthooks',
    );
  }
  const sections: Section[] = [];
  if (hasConfig && workspace.gitDirectory)
    sections.push(checkGit(workspace, workspace.gitDirectory, config, latest.get('git') ?? null));
  for (const loaded of hasConfig ? await loadProviders() : []) {
    const section = checkProvider(loaded, workspace, config, latest.get(loaded.provider.name) ?? null);
    if (section) sections.push(section);
  }
  const healthy = ![...findings, ...sections.flatMap((section) => section.findings)].some(({ isBroken }) => isBroken);
  return { healthy, approved, hookCount: config.hooks.length, findings, providers: sections };
}
