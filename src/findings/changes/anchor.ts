// An anchor recognises a finding's change inside another patch, where git has not said that one became the other: after
// `reset --soft`, `merge --squash`, or a cherry-pick with a conflict.
import { inGitDirectory, tryGit } from '../../git/run-git.ts';
import { sha256 } from '../../system/hash.ts';
import { MiB } from '../../system/limits.ts';
import type { CommitPatch } from './read-patches.ts';

/** It holds hashes, and no source text. */
export interface Anchor {
  file: string;
  /** The changed line that the finding points at, if it points at one. */
  flagged?: string;
  /** The changed lines around it. */
  lines: string[];
}

const sampleSize = 8;

/** A line of a file in a commit, as a patch that adds it shows it. */
export function readAddedLine(directory: string, commit: string, file: string, line: number): string | undefined {
  const { ok, stdout } = tryGit(['cat-file', 'blob', `${commit}:${file}`], {
    ...inGitDirectory(directory),
    maxBytes: 8 * MiB,
  });
  const text = ok ? stdout.toString('latin1').split('\n', line)[line - 1] : undefined;
  return text === undefined ? undefined : `+${text}`;
}

/** Undefined for a commit that changes no line of text. */
export function createAnchor({ files }: CommitPatch, named?: string, addedLine?: string): Anchor | undefined {
  const hasLines = (path: string): boolean => Boolean(files.get(path)?.lines.length);
  const file = named !== undefined && hasLines(named) ? named : files.keys().find(hasLines);
  if (file === undefined) return undefined;
  const all = files.get(file)?.lines ?? [];
  // A blank line or a lone bracket is in most patches.
  const telling = all.filter((line) => line === addedLine || /[\w\x80-\xff]/.test(line));
  const lines = telling.length > 0 ? telling : all;
  const index = addedLine === undefined || file !== named ? -1 : lines.indexOf(addedLine);
  const start = Math.max(0, Math.min(index - sampleSize / 2, lines.length - sampleSize));
  const flagged = index < 0 ? undefined : hashLine(lines[index] ?? '');
  return { file, flagged, lines: lines.slice(start, start + sampleSize).map(hashLine) };
}

export function parseAnchor(json: string | null): Anchor | undefined {
  return json === null ? undefined : JSON.parse(json);
}

/**
 * Gives a test of whether this commit makes an anchor's change: the flagged line and half of those around it or, with
 * no flagged line, all of them.
 */
export function createAnchorTest({ files }: CommitPatch): (anchor: Anchor) => boolean {
  const hashes = new Map<string, Set<string>>();
  return ({ file, flagged, lines }) => {
    const made = hashes.get(file) ?? new Set(files.get(file)?.lines.map(hashLine));
    hashes.set(file, made);
    const found = lines.filter((line) => made.has(line)).length;
    return flagged === undefined ? found === lines.length : made.has(flagged) && found * 2 >= lines.length;
  };
}

/** Whether this commit takes out the line that an anchor flags. */
export function removesFlaggedLine({ files }: CommitPatch, { file, flagged }: Anchor): boolean {
  return files.get(file)?.lines.some((line) => line[0] === '-' && hashLine(`+${line.slice(1)}`) === flagged) ?? false;
}

export function addsFlaggedLine({ files }: CommitPatch, { file, flagged }: Anchor): boolean {
  return files.get(file)?.lines.some((line) => hashLine(line) === flagged) ?? false;
}

function hashLine(line: string): string {
  return sha256(Buffer.from(line, 'latin1')).slice(0, 10);
}
