// Keeps a tool call from reading, searching or writing a secret file.
import { basename, dirname, relative, resolve } from 'node:path';
import { tryGit } from '../../../git/run-git.ts';
import { findWorktree } from '../../../git/workspace.ts';
import { listAssignments } from '../../../secrets/assignments.ts';
import { readSecretFile } from '../../../secrets/secret-files.ts';
import { findTokens } from '../../../secrets/tokens.ts';
import { analyzeCall } from '../../../shell/effects/analyze-script.ts';
import type { Step } from '../../../shell/effects/step.ts';
import {
  type Access,
  type FileCall,
  findTouchedFiles,
  type TouchedFile,
} from '../../../shell/effects/touched-files.ts';
import { readArguments } from '../../../shell/read-arguments.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import { pathExists, resolveRealPath } from '../../../system/files.ts';
import { isInside } from '../../../system/paths.ts';
import { flattenText } from '../../../system/text.ts';
import type { Scope } from './scope.ts';

const leavesContent = /^(?:touch|chmod|chown|chgrp)$/;
const carriesFolders = /^(?:g?cp|g?mv|git|g?tar|bsdtar|zip|rsync)$/;
const mostKeys = 40;

/** Why the call must not run, if it would touch a secret file that HEAD does not track. */
export function findForbiddenAccess(original: FileCall, root: string, scope: Scope): string | undefined {
  const call = takeAsRead(original);
  const { steps, problem } = analyzeCall(call);
  if (problem) return `${problem} Split the command, or put it in a script.`;
  const isForbidden = (file: TouchedFile): boolean =>
    !isHarmless(file, steps, root) && !isInHead(resolve(root, file.name));
  for (const access of ['read', 'write'] satisfies Access[]) {
    const file = findTouchedFiles(call, root, access, (name) => scope.includes(resolve(root, name))).find(isForbidden);
    if (file) return explain(file, access, root);
  }
  const staged = steps.flatMap(listForcedAdds).find((path) => scope.includes(path) && !isInHead(path));
  return staged && `${flattenText(relative(root, staged), 500)} holds secrets, so it must stay out of git.`;
}

/** Any other way of staging one is caught at the commit. */
function listForcedAdds(step: Step): string[] {
  if (step.program !== 'git' || !step.args.includes('add')) return [];
  const { operands, flags } = readArguments(step);
  const isForced = operands[0] === 'add' && hasFlag({ flags }, '-f', '--force');
  return isForced && step.cwd ? operands.slice(1).map((word) => resolve(step.cwd ?? '/', word)) : [];
}

/** An MCP tool says nothing of what it does. One that is given the path of a file here counts as reading it. */
function takeAsRead(call: FileCall): FileCall {
  const { tool, cwd } = call;
  if (tool?.class !== 'mcp') return call;
  const paths = Object.entries(Object(tool.input))
    .flatMap(([key, value]) => (/path|file|source|uri/i.test(key) ? value : []))
    .filter((value): value is string => typeof value === 'string' && /^[^\n\0]{1,255}$/.test(value))
    .map((value) => resolve(cwd, value.replace(/^file:\/\//, '')));
  return { cwd, tool: { ...tool, class: 'read' }, paths: paths.filter(pathExists) };
}

/** Whether a command's effect on a secret file shows no secret, and replaces none. */
function isHarmless({ name, effect }: TouchedFile, steps: readonly Step[], root: string): boolean {
  const step = steps.find(({ effects }) => effects.includes(effect));
  if (!step) return false;
  const { kind, path = '/', source } = effect;
  const file = resolve(root, name);
  // `protect-work` asks before a secret file is deleted.
  if (kind === 'delete' || (kind === 'edit' && leavesContent.test(step.program))) return true;
  if (kind === 'read' && ((effect.showsOnlyKeys && hasPlainKeys(file)) || seedsWorktree(file, step, steps, root)))
    return true;
  if (kind === 'read' || kind === 'move') {
    // A folder of the project may be moved, copied or packed on this machine. The file keeps its name, and so its guard.
    const isInFolder = isInside(root, file) && isInside(resolveRealPath(path), resolve(file, '..'));
    const staysHere = step.effects.some((each) => each.kind === 'overwrite' || each.kind === 'edit');
    return isInFolder && staysHere && carriesFolders.test(step.program) && !effect.below?.wouldShow;
  }
  // A new one may be made from an example, or by a program that makes keys. A read of a secret is judged apart.
  const isDerived =
    source !== undefined ||
    /^(?:openssl|ssh-keygen)$/.test(step.program) ||
    step.effects.some((each) => each.kind === 'read');
  return isDerived && effect.path !== undefined && !pathExists(file);
}

/** Whether the text before each line's first `=` is a name or a few words, and never part of a value. */
function hasPlainKeys(path: string): boolean {
  const starts = readSecretFile(path)
    ?.split(/\r?\n/)
    .map((line) => line.replace(/(?<==).*/s, ''));
  const isPlain = (start: string): boolean =>
    /^\s*(?:#.*|(?:export +)?[A-Za-z_][\w.]*\s*=)?$/.test(start) &&
    !/[A-Za-z\d+/]{20}/.test(start) &&
    findTokens(start).length === 0;
  return starts?.every(isPlain) === true;
}

/** A worktree of this clone may be given a copy under the same name, where it is guarded too. */
function seedsWorktree(file: string, { program, effects }: Step, steps: readonly Step[], root: string): boolean {
  const targets = effects.filter(
    ({ source }) => source !== undefined && resolveRealPath(source) === resolveRealPath(file),
  );
  const added = steps.flatMap(({ program, args, cwd = '/' }) =>
    program === 'git' && args[0] === 'worktree' && args[1] === 'add'
      ? args.slice(2).map((word) => resolve(cwd, word))
      : [],
  );
  const clone = findWorktree(root)?.commonDirectory;
  const isInOtherWorktree = (path: string): boolean => {
    const around = findWorktree(dirname(path));
    if (added.some((folder) => !pathExists(folder) && isInside(folder, path))) return true;
    return around !== undefined && around.commonDirectory === clone && around.root !== findWorktree(file)?.root;
  };
  return (
    /^g?cp$/.test(program) &&
    targets.length > 0 &&
    targets.every(({ path }) => path !== undefined && basename(path) === basename(file) && isInOtherWorktree(path))
  );
}

function isInHead(path: string): boolean {
  const real = resolveRealPath(path);
  const root = findWorktree(real)?.root;
  return root !== undefined && tryGit(['cat-file', '-e', `HEAD:${relative(root, real)}`], { cwd: root }).ok;
}

function explain({ name, effect }: TouchedFile, access: Access, root: string): string {
  const start = `${flattenText(name, 500)} holds secrets`;
  if (access === 'write')
    return `${start}, so an agent may not change it. Put new keys in an example file such as .env.example, and ask the person to fill in the real one.`;
  const path = resolve(root, name);
  if (effect.below && effect.path !== path)
    return `${start}, and this would reach it. Name the folders that you need, or leave the file out with the program's exclude option. \`git grep\` searches only tracked files.`;
  // Only a name in capitals is sure to be no part of a value.
  const keys = listAssignments(readSecretFile(path) ?? '').flatMap(({ key }) =>
    /^[A-Z][A-Z\d_]{1,60}$/.test(key) ? key : [],
  );
  const listed = keys.length > 0 ? ` Its keys are ${[...new Set(keys)].slice(0, mostKeys).join(', ')}.` : '';
  return `${start}, so an agent may not read or copy it.${listed} A program may load it without showing it, as with \`source\` or \`--env-file\`. For anything else, ask the person.`;
}
