// Where a tool call may change something: the worktrees that it works in, and the files that it names in each.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { openProjectSecrets } from '../../../git/repository/project-secrets.ts';
import { findSecrets } from '../../../secrets/mask.ts';
import { shortestSecret } from '../../../secrets/values.ts';
import { debugError } from '../../../system/debug.ts';
import { resolveParent, resolveRealPath } from '../../../system/files.ts';
import type { Exchange } from '../decode/exchange.ts';
import { findInstalled } from '../decode/locate-workspace.ts';
import { viewFrom } from '../decode/split-exchange.ts';
import type { CallPlan } from './call-plan.ts';
import { needsCallRecords } from './needs.ts';

export interface Reach {
  /** The event as that worktree sees it. */
  view: Exchange;
  /** Relative to its root. */
  files: string[];
}

/** The event's own worktree, and each other one that the call reaches and whose hooks need to know. */
export function listReaches(exchange: Exchange, { written, removed, directories }: CallPlan): Reach[] {
  const { workspace, call } = exchange;
  const reaches = new Map<string, Reach>([[workspace.root, { view: exchange, files: [] }]]);
  const [first] = call.paths;
  // The event's workspace was found from this directory.
  const roots = new Map<string, string | undefined>([
    [first ? dirname(resolve(call.cwd, first)) : call.cwd, workspace.root],
  ]);
  const reachInto = (directory: string): Reach | undefined => {
    if (!roots.has(directory)) {
      const found = findInstalled(directory);
      roots.set(directory, found?.root);
      if (found && !reaches.has(found.root)) reaches.set(found.root, { view: viewFrom(found, exchange), files: [] });
    }
    return reaches.get(roots.get(directory) ?? '');
  };
  const secrets = openProjectSecrets(workspace, call.cwd);
  // The names are stored, and a word of a command that names no file may be a secret.
  const isSecretWord = (name: string, path: string): boolean =>
    name.length >= shortestSecret && !existsSync(path) && findSecrets(name, secrets.listCandidates()).length > 0;
  for (const directory of directories) reachInto(directory);
  const named = [...resolveEach(written, resolveRealPath), ...resolveEach(removed, resolveParent)];
  for (const path of new Set(named)) {
    const reach = reachInto(dirname(path));
    const name = reach && relative(reach.view.workspace.root, path);
    if (name && !name.startsWith('../') && !isSecretWord(name, path)) reach.files.push(name);
  }
  return [...reaches.values()].filter(({ view }) => needsCallRecords(view));
}

function resolveEach(paths: readonly string[], resolvePath: (path: string) => string): string[] {
  return paths.flatMap((path) => {
    try {
      return resolvePath(path);
    } catch (error) {
      debugError("resolving a call's path", error);
      return [];
    }
  });
}
