import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryGit } from '../../git/run-git.ts';
import type { Guard } from '../guard.ts';

// The subjects that git writes itself.
const gitsOwn = /^(?:Merge |Revert "|Reapply "|(?:fixup|squash|amend)! )/;
const conventional = /^([\w-]+)(?:\([^()]*[^()\s][^()]*\))?!?: \S/;
const longestSubject = 1000;

/** Refuses a commit whose subject is not `type(scope)!: description`. The scope and the `!` are optional. */
export const conventionalCommit: Guard = ({ event, options, workspace }) => {
  const file = (event.raw as { args?: string[] }).args?.[0];
  if (file === undefined) throw new Error("it needs the message's file, as git gives it to commit-msg");
  const types = options.types as string[];
  const isAccepted = (subject: string): boolean => {
    const type = conventional.exec(subject.slice(0, longestSubject))?.[1]?.toLowerCase();
    return gitsOwn.test(subject) || types.some((each) => each.toLowerCase() === type);
  };
  const lines = new TextDecoder().decode(readFileSync(resolve(workspace.root, file))).split('\n');
  if (isAccepted(lines[0] ?? '')) return {};
  const index = findSubject(lines, workspace.root);
  // Git refuses an empty message itself.
  if (index < 0 || isAccepted(lines[index] ?? '')) return {};
  const reason = `${file}:${index + 1}: expected "type: description" or "type(scope): description", such as "${types[0]}: handle tabs".\nThe types are ${types.join(', ')}.`;
  return { decision: 'deny', reason };
};

/** The index of the first line that git will keep, or -1. */
function findSubject(lines: readonly string[], root: string): number {
  const settings = tryGit(['config', '--get-regexp', '^core\\.comment(char|string)$'], { cwd: root }).stdout;
  const chosen = / (.+)\n$/.exec(settings.toString())?.[1];
  const comment = chosen === undefined || chosen === 'auto' ? '#' : chosen;
  const scissors = lines.findIndex((line) => line.startsWith(comment) && line.includes('--- >8 ---'));
  // With `commit -m`, git opens no editor and keeps the lines that look like comments.
  const dropsComments = process.env.GIT_EDITOR !== ':';
  return lines
    .slice(0, scissors < 0 ? undefined : scissors)
    .findIndex((line) => line.trim() !== '' && !(dropsComments && line.startsWith(comment)));
}
