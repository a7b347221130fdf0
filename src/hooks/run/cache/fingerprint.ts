import { type BigIntStats, lstatSync, readlinkSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listWorktree } from '../../../git/changes/list-worktree.ts';
import { debugError } from '../../../system/debug.ts';
import { readInPieces, unlessMissing } from '../../../system/files.ts';
import { limit, MiB } from '../../../system/limits.ts';
import { filterFiles } from '../../match/match-files.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { RunContext } from '../context.ts';

export interface Fingerprint {
  /** Of the names, kinds, executable bits and bytes. */
  content: string;
  /** Of the change times, which also show an edit that was taken back. */
  history: string;
}

/**
 * Hashes the files that a hook covers, from the disk. Git's ids would be those of filtered content, and blind to a
 * file that git was told not to look at. Undefined where some file cannot be vouched for.
 */
export async function takeFingerprint(selection: Selection, context: RunContext): Promise<Fingerprint | undefined> {
  try {
    return hashFiles(context.workspace.root, await listCoveredFiles(selection, context));
  } catch (error) {
    debugError(`fingerprinting the files of ${selection.hook.name}`, error);
    return undefined;
  }
}

async function listCoveredFiles(selection: Selection, { workspace: { root }, env }: RunContext): Promise<string[]> {
  // The event's own files may be ignored ones.
  return [...new Set([...filterCovered(selection, await listWorktree(root, env), root), ...selection.files])].sort();
}

/** The paths that a hook's result depends on: those that its globs match, and those that it names. Some come twice. */
export function filterCovered({ hook, targets }: Selection, paths: readonly string[], root: string): string[] {
  // Such as the script in `sh scripts/check.sh`, or the project in `tsc -p tsconfig.json`.
  const words = (hook.run?.match(/"[^"]*"|'[^']*'|[^\s"'`=;&|<>()]+/g) ?? []).map((word) =>
    word.replace(/^["']|["']$/g, ''),
  );
  const named = new Set(targets.flatMap(({ directory }) => words.map((word) => join(directory, word))));
  if (hook.module) named.add(join(hook.module));
  return [...filterFiles(hook, paths, root), ...paths.filter((path) => named.has(path))];
}

function hashFiles(root: string, paths: readonly string[]): Fingerprint | undefined {
  const { createHash } = process.getBuiltinModule('node:crypto');
  const [content, history] = [createHash('sha256'), createHash('sha256')];
  const piece = Buffer.allocUnsafe(MiB);
  let room = limit('cacheBytes', 1024 * MiB);
  for (const path of paths) {
    const file = resolve(root, path);
    const own = unlessMissing(() => lstatSync(file, { bigint: true }));
    // A name that is not UTF-8 only looks deleted.
    if (!own && path.includes('\uFFFD')) return undefined;
    if (!own) continue;
    const link = own.isSymbolicLink() ? readlinkSync(file, 'hex') : '';
    const stats = link ? unlessMissing(() => statSync(file, { bigint: true })) : own;
    content.update(`${path}\0${link} ${describeKind(stats)}\0`);
    history.update(`${own.ino} ${own.ctimeNs} ${stats?.ctimeNs}\0`);
    if (!stats?.isFile()) continue;
    room -= Number(stats.size);
    if (room < 0) return undefined;
    readInPieces(file, piece, (bytes) => content.update(bytes));
  }
  return { content: content.digest('hex'), history: history.digest('hex') };
}

function describeKind(stats: BigIntStats | undefined): string {
  if (!stats) return 'dangling';
  return stats.isFile() ? `${stats.mode & 0o100n ? 'executable' : 'file'} ${stats.size}` : 'other';
}
