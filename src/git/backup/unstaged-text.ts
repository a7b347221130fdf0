// An editor's buffer still has the unstaged changes of a hidden file, and a fixer never saw them. So when they turn up
// in the file, it may have been saved. These comparisons survive a formatter, since they also count pairs of words.
import { readFileSync } from 'node:fs';
import { statIfPresent } from '../../system/files.ts';
import { MiB } from '../../system/limits.ts';
import { spliceDistantEdits } from './splice-edits.ts';

export interface HiddenTexts {
  staged: string;
  original: string;
}

const largestTextBytes = 8 * MiB;

/** A file's bytes, one character each. Undefined for a link, a missing file, or one that is too large to compare. */
export function readComparable(path: string): string | undefined {
  const stats = statIfPresent(path);
  return stats?.isFile() && stats.size <= largestTextBytes ? readFileSync(path, 'latin1') : undefined;
}

/** Whether the step from one text to another makes any of the unstaged changes. A fixer can do so by chance. */
export function movesTowardsOriginal({ staged, original }: HiddenTexts, from: string, to: string): boolean {
  // Most fixes are far from the unstaged changes, which is quicker to see.
  const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');
  if (from === staged && spliceDistantEdits(bytes(staged), bytes(original), bytes(to))) return false;
  const unstaged = countDifferences(staged, original);
  return countDifferences(from, to)
    .entries()
    .some(([feature, change]) => change * (unstaged.get(feature) ?? 0) > 0);
}

/** Whether a text has words side by side as only the unstaged changes put them. Layout alone never brings that about. */
export function hasUnstagedWording({ staged, original }: HiddenTexts, text: string): boolean {
  const unstaged = countDifferences(staged, original);
  return countDifferences(staged, text)
    .entries()
    .some(([feature, change]) => feature.includes('\n') && change > 0 && (unstaged.get(feature) ?? 0) > 0);
}

/** Whether a text has a word that none of the others has. */
export function hasOwnWords(text: string, others: readonly string[]): boolean {
  return !listWords(text).isSubsetOf(listWords(others.join('\n')));
}

function listWords(text: string): Set<string> {
  return new Set(splitIntoWords(text));
}

function splitIntoWords(text: string): string[] {
  return text.match(/[\w\x80-\xff]+/g) ?? [];
}

/** By how much each line, and each pair of neighbouring words, is commoner in the second text than in the first. */
function countDifferences(first: string, second: string): Map<string, number> {
  const counts = new Map<string, number>();
  const count = (text: string, step: number): void => {
    const words = ['', ...splitIntoWords(text)];
    const pairs = words.map((word, index) => `${word}\n${words[index + 1] ?? ''}`);
    for (const feature of [...text.split('\n'), ...pairs]) counts.set(feature, (counts.get(feature) ?? 0) + step);
  };
  count(first, -1);
  count(second, 1);
  return counts;
}
