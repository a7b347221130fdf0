// Which commits `review` gives to each hook.
import { type ConfiguredHook, hookKey } from '../../config/config.ts';
import { isAncestor } from '../../findings/changes/history.ts';
import type { BranchView } from '../../findings/view-branch.ts';
import { listCommits } from '../../hooks/background/review/event-commits.ts';
import { listMissed, readStanding } from '../../hooks/background/review/standing.ts';
import type { Job } from '../../jobs/job.ts';
import type { HookEvent } from '../../protocol/event.ts';

export interface Order {
  hook: ConfiguredHook;
  /** Oldest first. */
  commits: string[];
}

/** What a branch has that no default branch has. A default branch is itself compared with the remotes. */
export function listSinceBase(root: string, head: string, branch: string): string[] {
  const defaults = ['main', 'master'];
  const remote = ['HEAD', ...defaults].map((name) => `refs/remotes/origin/${name}`);
  const bounds = defaults.includes(branch)
    ? ['--remotes']
    : [...remote, ...defaults.map((name) => `refs/heads/${name}`)];
  return listCommits(root, [head], bounds);
}

export function listRetries(view: BranchView, hooks: readonly ConfiguredHook[], event: HookEvent): Order[] {
  const all = [...readStanding([view], hooks).unreviewed, ...listMissed([view], hooks, event)];
  const order = new Map(view.history.map(({ id }, index) => [id, index]));
  return hooks.map((hook) => ({
    hook,
    commits: all
      .filter((each) => each.hook === hookKey(hook))
      .map(({ commit }) => commit.id)
      .reverse()
      .sort((a, b) => (order.get(b) ?? order.size) - (order.get(a) ?? order.size)),
  }));
}

/**
 * The later commits that change the file of a finding which a retry has just made. They were reviewed before anyone knew
 * of it, and may be its fix.
 */
export function listFollowUps(view: BranchView, retries: readonly Order[], jobs: readonly Job[]): Order[] {
  const { history, lineage, open } = view;
  return retries.map(({ hook, commits: retried }) => {
    const fresh = open.filter((finding) => finding.hook === hookKey(hook) && jobs.some(({ id }) => id === finding.job));
    const others = history.filter(({ id, parents }) => parents.length === 1 && !retried.includes(id));
    const followUps = new Set(
      [...Map.groupBy(fresh, ({ commitId }) => commitId)].flatMap(([commitId, findings]) => {
        const own = lineage.read([commitId]).flatMap(({ files }) => [...files.keys()]);
        const paths = findings.flatMap(({ file }) => file ?? own);
        const later = others.filter(({ id }) => isAncestor(history, commitId, id)).map(({ id }) => id);
        return lineage.read(later).flatMap(({ id, files }) => (paths.some((path) => files.has(path)) ? id : []));
      }),
    );
    return { hook, commits: history.flatMap(({ id }) => (followUps.has(id) ? id : [])).reverse() };
  });
}
