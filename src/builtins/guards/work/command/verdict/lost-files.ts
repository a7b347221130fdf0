// Finds the uncommitted files that a script would lose, saves them, and says which of them need the person.
import { join, relative } from 'node:path';
import type { SavedCheckpoint } from '../../../../../checkpoints/save.ts';
import { readSecretFile } from '../../../../../secrets/secret-files.ts';
import { type Authorship, whoChanged } from '../../../../../sessions/authorship/who-changed.ts';
import { debugError } from '../../../../../system/debug.ts';
import { describeError } from '../../../../../system/errors.ts';
import { displayPath, isInside } from '../../../../../system/paths.ts';
import { flattenText, listSome, quoteForShell } from '../../../../../system/text.ts';
import { isSecretWork, listOverLimits, saveWork, type WorkFile } from '../../save-work.ts';
import { isData } from '../forecast/file-kinds.ts';
import type { Forecast, Manner, Tree, Version } from '../forecast/forecast.ts';

interface LostFile {
  file: WorkFile;
  /** Absent if it is not sure to be lost. */
  manner?: Manner;
  isIgnored?: boolean;
}

/** Sentences for the person: why they must be asked, and what they are only told. */
export interface Findings {
  reasons: string[];
  message?: string;
}

export function judgeLostFiles(forecast: Forecast): Findings[] {
  const held = listHeld(forecast);
  const byTree = new Map<Tree, Map<string, LostFile>>();
  const add = ({ of }: Version, manner?: Manner): void => {
    if (!of || !forecast.call.covers(nameFile(of.tree, of.file.path))) return;
    const files = byTree.get(of.tree) ?? new Map<string, LostFile>();
    byTree.set(of.tree, files);
    if (files.get(of.file.path)?.manner !== 'discard') files.set(of.file.path, { ...of, manner });
  };
  for (const version of forecast.doubtful) add(version);
  for (const [version, manner] of forecast.removed) if (!held.has(version)) add(version, manner);
  return [...byTree].map(([tree, files]) => judgeTree(tree, [...files.values()]));
}

/** Every version that is still somewhere at the end of the script. */
function listHeld({ trees, clones, copies }: Forecast): Set<Version | undefined> {
  const entries = [
    ...[...trees.values()].flatMap((tree) => [...(tree.entries?.values() ?? [])]),
    ...[...clones.values()].flatMap(({ stashes = [] }) => stashes.flatMap((stash) => stash.entries)),
  ];
  return new Set([
    ...entries.flatMap(({ index, disk }) => [index, disk]),
    ...[...clones.values()].flatMap(({ refs }) => [...(refs?.values() ?? [])].flatMap(({ commits }) => commits.flat())),
    ...copies.flatMap(({ versions }) => versions),
  ]);
}

function judgeTree(tree: Tree, lost: readonly LostFile[]): Findings {
  const { root } = tree.workspace;
  const name = (files: readonly LostFile[]): string =>
    listSome(files.map(({ file }) => flattenText(nameFile(tree, file.path, displayPath))));
  const secrets = lost.filter(({ file, manner }) => manner && isSecretWork(root, file) && !hasTwin(tree, file));
  const work = lost.filter(({ file }) => !isSecretWork(root, file));
  const discarded = work.filter(({ manner, isIgnored }) => manner === 'discard' && !isIgnored);
  const authors = readAuthors(tree, discarded);
  const others = discarded.filter(({ file }) => !authors?.get(file.path)?.own);
  const { saved, leftOut = [], problem } = save(tree, work);
  const leftOutPaths = new Set(leftOut);
  const unsaved = work.filter(
    ({ file, manner, isIgnored }) =>
      (problem || leftOutPaths.has(file.path)) && manner && manner !== 'rewrite' && (!isIgnored || isData(file.path)),
  );
  const safeWay = tree.workspace.gitDirectory ? 'or set that work aside with `git stash -u`' : 'or move those aside';
  const reasons = [
    others.length > 0 &&
      `This discards uncommitted work that is not this session's own: ${name(others)}. Name only your own files, ${safeWay}.`,
    secrets.length > 0 && `This destroys secret files, which no checkpoint holds: ${name(secrets)}. Leave them out.`,
    unsaved.length > 0 &&
      `This destroys what a checkpoint cannot hold${problem ? ` (${problem})` : ''}: ${name(unsaved)}. Move it aside instead.`,
  ].filter((reason) => reason !== false);
  if (!saved) return { reasons };
  const isHere = root === tree.forecast.call.workspace.root;
  const restore = `agenthooks checkpoint restore ${saved.id}${isHere ? '' : ` --to ${quoteForShell(root)}`}`;
  if (reasons.length > 0)
    return {
      reasons: unsaved.length + secrets.length > 0 ? reasons : [...reasons, `If it runs, \`${restore}\` undoes that.`],
    };
  // The person may have written these, and would not think to look for a checkpoint.
  const told = work.filter(
    ({ file, manner, isIgnored }) =>
      !isInside(tree.forecast.call.workspace.root, root) ||
      authors?.get(file.path)?.own === 'window' ||
      (isIgnored && manner === 'discard' && isData(file.path)),
  );
  const message = `The agent is discarding what was in ${name(told)}. If any of it was yours: ${restore}`;
  return { reasons, message: told.length > 0 ? message : undefined };
}

function readAuthors({ forecast, workspace }: Tree, lost: readonly LostFile[]): Map<string, Authorship> | undefined {
  const { agent } = forecast.call;
  const files = lost.map(({ file }) => file);
  return files.length > 0
    ? agent?.store.attempt((store) => whoChanged(store, agent.session, workspace, files))
    : undefined;
}

/** A command that no agent gave, as under `agenthooks test`, will not run. Then nothing is saved, and only the limits count. */
function save(
  { workspace, forecast }: Tree,
  lost: readonly LostFile[],
): { saved?: SavedCheckpoint; leftOut?: string[]; problem?: string } {
  const rank = ({ file, isIgnored }: LostFile): number =>
    isIgnored ? 3 - Number(isData(file.path)) : Number(!file.committed);
  const files = lost.toSorted((one, other) => rank(one) - rank(other)).map(({ file }) => file);
  try {
    if (!forecast.call.agent) return { leftOut: listOverLimits(workspace, files) };
    const saved = saveWork(workspace, files, 'before a command that discards them');
    return { saved, leftOut: saved?.leftOut.map(({ path }) => path) };
  } catch (error) {
    debugError('saving work before a command', error);
    return { problem: describeError(error).replace(/\.$/, '') };
  }
}

/** A linked worktree's secret file is often a copy of the main one's. */
function hasTwin({ workspace: { root, mainRoot } }: Tree, { path }: WorkFile): boolean {
  const text = root === mainRoot ? undefined : readSecretFile(join(root, path));
  return Boolean(text) && text === readSecretFile(join(mainRoot, path));
}

/** From the session's root, or else absolute. */
function nameFile(
  { forecast, workspace }: Tree,
  path: string,
  showOutside = (absolute: string): string => absolute,
): string {
  const [{ root }, absolute] = [forecast.call.workspace, join(workspace.root, path)];
  return isInside(root, absolute) ? relative(root, absolute) : showOutside(absolute);
}
