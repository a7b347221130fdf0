// Ties what a reviewer said about a run of commits to the commits that it concerns.
import type { ReportedFinding } from '../answer/format.ts';
import { createAnchor, parseAnchor, readAddedLine, removesFlaggedLine } from '../changes/anchor.ts';
import type { CommitPatch } from '../changes/read-patches.ts';
import type { Finding, NewFinding } from '../ledger/finding.ts';

/**
 * A finding with the name that its file has in these commits. A reviewer may keep the diff's `b/` or add `:line`, and
 * reading its answer trims the name.
 */
export function locateFile(commits: readonly CommitPatch[], reported: ReportedFinding): ReportedFinding {
  const { file } = reported;
  if (file === undefined || commits.some(({ files }) => files.has(file))) return reported;
  const [, name = file, line] = /^(.*?):([1-9]\d{0,8})(?:[:-]\d+)?$/.exec(file) ?? [];
  const changed = commits.flatMap(({ files }) => [...files.keys()]);
  const path = [name, name.replace(/^[ab]\//, '')].flatMap(
    (each) => changed.find((own) => own.trim() === each) ?? [],
  )[0];
  return path === undefined
    ? reported
    : { ...reported, file: path, line: reported.line ?? (Number(line) || undefined) };
}

/**
 * The commit that a finding is about, of a review's commits, oldest first: the newest that added its line, or else that
 * changed its file, or else the newest of all.
 */
export function blameCommit<Commit extends CommitPatch>(
  directory: string,
  commits: readonly Commit[],
  { file, line }: ReportedFinding,
): { commit: Commit; anchor: string | null } | undefined {
  const touching = commits.filter(({ files }) => files.has(file ?? ''));
  const last = touching.at(-1) ?? commits.at(-1);
  if (!last) return undefined;
  const added = file && line && touching.length > 0 ? readAddedLine(directory, last.id, file, line) : undefined;
  const commit = touching.findLast(({ files }) => files.get(file ?? '')?.lines.includes(added ?? '')) ?? last;
  const anchor = createAnchor(commit, file, added);
  return { commit, anchor: anchor ? JSON.stringify(anchor) : null };
}

/**
 * The patches that a branch needs for a finding to be fixed there. The reviewer saw the commits as one, so where no
 * commit takes out the finding's line, all that changed its file are needed.
 */
export function findFix(commits: readonly CommitPatch[], finding: Finding): string[] {
  const anchor = parseAnchor(finding.anchor);
  const remover = anchor && commits.findLast((commit) => removesFlaggedLine(commit, anchor));
  const touching = commits.filter(({ files }) => files.has(finding.file ?? ''));
  return (remover ? [remover] : touching.length > 0 ? touching : commits).map(({ patch }) => patch);
}

/** Whether a reviewer has only said again what the ledger has. Lines move, so the same text counts as the same line. */
export function isRepeatOf(known: NewFinding, found: NewFinding): boolean {
  if (known.file !== found.file || known.title.toLowerCase() !== found.title.toLowerCase()) return false;
  if (found.file === null) return known.detail === found.detail;
  const flagged = parseAnchor(found.anchor)?.flagged;
  return known.line === found.line || (flagged !== undefined && flagged === parseAnchor(known.anchor)?.flagged);
}
