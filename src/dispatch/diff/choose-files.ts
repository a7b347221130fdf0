// Decides, for each file that a span changes, whether its patch is sent.

import { join } from 'node:path';
import { absentMode, submoduleMode } from '../../git/changes/changes.ts';
import { readBlobs } from '../../git/repository/blobs.ts';
import { git, joinWithNul, splitOnNul } from '../../git/run-git.ts';
import { hasSecretName, isSecretContent, isSecretFile } from '../../secrets/secret-files.ts';
import { KiB, MiB } from '../../system/limits.ts';
import { findNoiseByContent, findNoiseByName, type Noise } from './file-kinds.ts';
import type { Span } from './spans.ts';

/** Which files a diff shows. Each function takes a path from the root of the worktree. */
export interface DiffFilter {
  isWanted(path: string): boolean;
  /** Whether a file's content must not show, even under another name. Secret files never do. */
  isWithheld(path: string): boolean;
  /** Whether it is asked for by name, and so is shown even if it is a lockfile or generated. */
  isNamed?(path: string): boolean;
}

/** `deleted` is a long file that is gone, whose name says enough. */
export type LeftOutReason = Noise | 'secret' | 'excluded' | 'deleted';

/** One changed file. `source` and `rawPath` are Latin-1, so that any bytes go back to git as they came. */
export interface DiffEntry {
  /** The base's mode and id for `source`. */
  before: string;
  /** The file's content at the tip, or at the base if it is deleted. A submodule has none. */
  blob?: string;
  status: string;
  source: string;
  /** Differs from `source` for a rename or a copy. */
  rawPath: string;
  path: string;
}

export interface ChosenEntry extends DiffEntry {
  /** Why its patch is not sent. */
  omission?: LeftOutReason | 'too long';
}

const largestFile = 8 * MiB;
const longestDeletion = 32 * KiB;
const mostBytesRead = 64 * MiB;

export function chooseFiles(root: string, { base, tip }: Span, filter: DiffFilter): ChosenEntry[] {
  const entries = parseEntries(git(['diff-tree', '-r', '-z', '-C', '-l0', base, tip, '--'], { cwd: root }));
  const sizes = measureBlobs(root, entries);
  const attributes = readAttributes(root, entries);
  const judgeByName = (entry: DiffEntry): ChosenEntry['omission'] => {
    const names = [...new Set([decodePath(entry.source), entry.path])];
    if (names.some((name) => isSecret(root, name, entry))) return 'secret';
    if (names.some(filter.isWithheld)) return 'excluded';
    const noise = attributes.has(entry.path) ? attributes.get(entry.path) : findNoiseByName(entry.path);
    if (noise && !filter.isNamed?.(entry.path)) return noise;
    return entry.status === 'D' && (sizes.get(entry.blob) ?? 0) > longestDeletion ? 'deleted' : undefined;
  };
  const chosen: ChosenEntry[] = entries.map((entry) => ({ ...entry, omission: judgeByName(entry) }));
  const open = chosen.filter(({ omission, path, blob }) => !omission && blob && filter.isWanted(path));
  const isHuge = ({ blob }: DiffEntry): boolean => (sizes.get(blob) ?? 0) > largestFile;
  // Files past `mostBytesRead` are judged by name alone.
  const blobs = open.flatMap((entry) => (entry.blob && !isHuge(entry) ? entry.blob : []));
  const contents = readBlobs(root, blobs, mostBytesRead);
  for (const entry of open) {
    const content = isHuge(entry) ? readStart(root, entry.blob ?? '', 8000) : contents.get(entry.blob ?? '');
    const noise = content && findNoiseByContent(content);
    const isKept = noise === 'generated' && (attributes.has(entry.path) || filter.isNamed?.(entry.path));
    entry.omission = (isKept ? undefined : noise) ?? (isHuge(entry) ? 'too long' : undefined);
  }
  return chosen;
}

/** Reads the output of a `--raw -z` diff. */
export function parseEntries(output: Buffer): DiffEntry[] {
  const fields = output.toString('latin1').split('\0').slice(0, -1).values();
  const entries: DiffEntry[] = [];
  for (const record of fields) {
    const [mode, newMode, id, newId, [status = ''] = ''] = record.slice(1).split(' ');
    const source = fields.next().value ?? '';
    const rawPath = 'RC'.includes(status) ? (fields.next().value ?? '') : source;
    const [lastMode, lastId] = newMode === absentMode ? [mode, id] : [newMode, newId];
    const blob = lastMode === submoduleMode ? undefined : lastId;
    entries.push({ before: `${mode} ${id}`, blob, status, source, rawPath, path: decodePath(rawPath) });
  }
  return entries;
}

export function decodePath(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}

/** Asks the file on disk and both sides of the change, since a patch also shows the lines that it takes out. */
function isSecret(root: string, name: string, { before, blob }: DiffEntry): boolean {
  const path = join(root, name);
  if (!hasSecretName(path)) return false;
  const [mode, id] = before.split(' ');
  const blobs = [blob, mode === absentMode || mode === submoduleMode ? undefined : id];
  const holdsSecret = (each?: string): boolean =>
    each !== undefined && isSecretContent(path, () => readStart(root, each, 256 * KiB).toString());
  return isSecretFile(path) || blobs.some(holdsSecret);
}

/** What `.gitattributes` says: `linguist-generated` either way, and `-diff`. */
function readAttributes(root: string, entries: readonly DiffEntry[]): Map<string, Noise | undefined> {
  const input = joinWithNul(entries.map(({ path }) => path));
  const fields = splitOnNul(git(['check-attr', '-z', '--stdin', 'linguist-generated', 'diff'], { cwd: root, input }));
  const said = new Map<string, Noise | undefined>();
  for (let index = 0; index < fields.length; index += 6) {
    const [path = '', , generated, , , diff] = fields.slice(index, index + 6);
    if (generated === 'set' || generated === 'true') said.set(path, 'generated');
    else if (diff === 'unset') said.set(path, 'binary');
    else if (generated !== 'unspecified') said.set(path, undefined);
  }
  return said;
}

function measureBlobs(root: string, entries: readonly DiffEntry[]): Map<string | undefined, number> {
  const lines = git(['cat-file', '--batch-check'], { cwd: root, input: listBlobs(entries) }).toString();
  return new Map([...lines.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id, size]) => [id, Number(size)]));
}

function readStart(root: string, blob: string, maxBytes: number): Buffer {
  return git(['cat-file', 'blob', blob], { cwd: root, maxBytes });
}

function listBlobs(entries: readonly DiffEntry[]): string {
  return entries.map(({ blob }) => (blob ? `${blob}\n` : '')).join('');
}
