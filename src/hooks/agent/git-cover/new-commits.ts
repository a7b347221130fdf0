// Finds the commits that a shell command made, in HEAD's reflog, which tells a commit from a checkout or a pull.
import { changesOfHead, keepFilesOnDisk } from '../../../git/changes/changes.ts';
import { tryGit } from '../../../git/run-git.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import { fireEvent } from '../../git/fire-event.ts';
import { joinTexts } from '../../run/results/verdicts.ts';
import type { Exchange } from '../decode/exchange.ts';
import { type CoveredEvent, findCoveredEvent, fireForAgent } from './fire-for-agent.ts';
import type { GitCommand } from './git-commands.ts';

const reflogEntries = 100;
const commitEntry = /^(\w+) \S+ (?:commit|cherry-pick|revert)\b/;

/** Before a command: notes where the reflog stands, so that what the person committed earlier is not the session's. */
export function markHeads(exchange: Exchange, commands: readonly GitCommand[], directories: readonly string[]): void {
  for (const root of Map.groupBy(listCovered(exchange, commands, directories), rootOf).keys()) {
    const [entry = ''] = readReflog(root, 1);
    const sql = 'INSERT OR REPLACE INTO reflog_marks VALUES (?, ?, ?)';
    exchange.store.attempt((store) => store.run(sql, exchange.session, root, entry));
  }
}

/** After a command: runs `post-commit` and `protect-secrets` for each commit that it made. Returns the failures. */
export async function reportNewCommits(
  exchange: Exchange,
  commands: readonly GitCommand[],
  directories: readonly string[],
  deadline: number,
): Promise<string | undefined> {
  const failures: (string | undefined)[] = [];
  for (const [root, events] of Map.groupBy(listCovered(exchange, commands, directories), rootOf)) {
    for (const commit of takeNewCommits(exchange, root)) {
      for (const covered of events) {
        const check =
          covered.name === 'post-commit' ? firePostCommit : (await import('./recheck-commit.ts')).recheckCommit;
        const failure = await check(covered, commit, deadline);
        failures.push(failure && `${ownTextPrefix} ${failure}`);
      }
    }
  }
  return joinTexts(failures);
}

function firePostCommit(covered: CoveredEvent, commit: string, deadline: number): Promise<string | undefined> {
  const root = rootOf(covered);
  const listChanges = () => keepFilesOnDisk(root, changesOfHead(root, commit));
  return fireForAgent(covered, (request) =>
    fireEvent({ ...request, commit, content: { mode: 'worktree', listChanges }, deadline }),
  );
}

function listCovered(
  exchange: Exchange,
  commands: readonly GitCommand[],
  directories: readonly string[],
): CoveredEvent[] {
  const rechecks = commands.flatMap((command) => {
    const isGated = command.subcommand === 'commit' && !hasFlag(command, '-n', '--no-verify');
    const gate = isGated ? findCoveredEvent(exchange, 'pre-commit', command.directory) : undefined;
    const hooks = gate?.hooks.filter(({ guard }) => guard === 'protect-secrets') ?? [];
    return gate && hooks.length > 0 ? { ...gate, hooks } : [];
  });
  const reports = [...new Set(directories)].flatMap((each) => findCoveredEvent(exchange, 'post-commit', each) ?? []);
  return [...new Map([...rechecks, ...reports].map((covered) => [covered.name + rootOf(covered), covered])).values()];
}

function rootOf({ workspace }: CoveredEvent): string {
  return workspace.root;
}

/** Lists the commits since the mark, oldest first. It also moves the mark, so that no commit is reported twice. */
function takeNewCommits({ store, session }: Exchange, root: string): string[] {
  const entries = readReflog(root, reflogEntries);
  const mark = store.attempt((transaction) => {
    const place = 'WHERE session = ? AND root = ?';
    const before = transaction.get<{ entry: string }>(`SELECT entry FROM reflog_marks ${place}`, session, root);
    transaction.run(`UPDATE reflog_marks SET entry = ? ${place}`, entries[0] ?? '', session, root);
    return before?.entry;
  });
  if (mark === undefined) return [];
  const added = entries.includes(mark) ? entries.slice(0, entries.indexOf(mark)) : entries;
  return added.flatMap((entry) => commitEntry.exec(entry)?.[1] ?? []).reverse();
}

/** Newest first, and empty before the first commit. */
function readReflog(root: string, count: number): string[] {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd %gs', `-${count}`];
  return tryGit([...args, 'HEAD', '--'], { cwd: root })
    .stdout.toString()
    .split('\n')
    .filter(Boolean);
}
