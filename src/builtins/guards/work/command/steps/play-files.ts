// Plays what a step deletes, overwrites, moves and copies.
import { basename, dirname, join, relative, resolve } from 'node:path';
import { findWorktree, workspaceAt } from '../../../../../git/workspace.ts';
import type { FileEffect, Reach, Step } from '../../../../../shell/effects/step.ts';
import { inspect } from '../../../../../shell/programs/disk.ts';
import { pathExists } from '../../../../../system/files.ts';
import { displayPath, isInside } from '../../../../../system/paths.ts';
import { listEntries, replace, replaceable } from '../forecast/entries.ts';
import { isRebuildable } from '../forecast/file-kinds.ts';
import { type Forecast, type Manner, noteRemoved, openTree, type Tree, type Version } from '../forecast/forecast.ts';
import { type Reached, reachFiles } from '../forecast/reach-files.ts';
import { isTemporaryPath, locateEffect, type Place, toRealPath } from '../places.ts';

const history = /(?:^|\/)\.git(?:$|\/(?:objects|refs|logs|modules|worktrees|HEAD|index|packed-refs)(?:\/|$))/;
const fewestMerged = 20;
const byThePerson = 'Leave that to the person.';

export function playFiles(forecast: Forecast, step: Step): void {
  for (const effect of mergeMatches(step.effects)) {
    if (effect.kind !== 'overwrite' && (effect.kind !== 'delete' || step.program === 'git')) continue;
    const place = findPlace(forecast, effect, step);
    if (effect.kind === 'delete') playDeletion(forecast, effect, place);
    const tree = place && findTree(forecast, effect, place);
    const manner = place?.stats && restoresBlob(effect, step) ? 'discard' : place && chooseManner(effect, place);
    if (tree && place && manner)
      removeFiles(
        tree,
        relative(tree.workspace.root, place.path) || '.',
        manner,
        effect.path ? respell(effect, place) : {},
      );
    if (effect.source && step.program !== 'git' && !forecast.isLastStep)
      playCopy(forecast, step, effect.source, place?.path ?? effect.written);
  }
  if (step.program === 'mkdir')
    noteMade(
      forecast,
      step.args.map((word) => resolve(step.cwd ?? '/', word)),
    );
}

/** Makes one effect of a glob's many matches in a folder, since each effect costs a look at the repository. */
function mergeMatches(effects: readonly FileEffect[]): FileEffect[] {
  if (effects.length < fewestMerged) return [...effects];
  const groups = Map.groupBy(effects, ({ kind, path, isMatched }) =>
    kind === 'delete' && isMatched && path && !path.includes('/.git') && inspect(path)?.isFile()
      ? dirname(path)
      : undefined,
  );
  return [...groups].flatMap(([folder, group]): FileEffect[] => {
    if (folder === undefined || group.length < fewestMerged) return group;
    const paths = new Set(group.map(({ path }) => path));
    const below: Reach = { admits: (path) => paths.has(path), enters: (path) => path === folder };
    return [{ kind: 'delete', path: folder, written: `${folder}/`, isMatched: true, below }];
  });
}

/** Takes the files at or below a path off the disk. */
export function removeFiles(tree: Tree, path: string, manner: Manner, reach?: Reach): void {
  removeReached(tree.forecast, reachFiles(tree, [path], reach), manner);
}

export function removeReached(forecast: Forecast, { files, repositories }: Reached, manner: Manner): void {
  for (const { tree, entry } of files)
    replace(tree, entry, { disk: manner === 'rewrite' ? replaceable : undefined }, manner);
  for (const path of repositories) warnOfHistory(forecast, path);
}

/** Forgets the copies that the script has made at or below a path. */
export function removeCopies(forecast: Forecast, top: string, manner: Manner): void {
  const isGone = ({ path }: { path: string }): boolean => path === top || path.startsWith(`${top}/`);
  // To delete a copy by its name does not excuse the discard of its original.
  const isUndiscarded = (version: Version): boolean => forecast.removed.get(version) !== 'discard';
  for (const { versions } of forecast.copies.filter(isGone))
    noteRemoved(forecast, versions.filter(isUndiscarded), manner);
  forecast.copies = forecast.copies.filter((copy) => !isGone(copy));
}

/** Notes those of the paths that the script brings into being. */
export function noteMade(forecast: Forecast, paths: readonly string[]): void {
  for (let path of paths.map(toRealPath).filter((each) => !pathExists(each))) {
    while (!pathExists(dirname(path))) path = dirname(path);
    forecast.made.push(path);
  }
}

/** A partly unknown path stands for all of its folder, where that is one in which little can be lost. */
function findPlace({ call, made }: Forecast, effect: FileEffect, step: Step): Place | undefined {
  const place = locateEffect(effect, step);
  if (!place || effect.path) return place;
  const { root } = call.workspace;
  const isOutput = isInside(root, place.path) && (!place.stats || isRebuildable(relative(root, place.path)));
  const isMade = made.some((folder) => isInside(folder, place.path));
  return isOutput || isMade || isTemporaryPath(place.path, root, effect) ? place : undefined;
}

/** `git show HEAD:a > a` is a checkout, and no edit. */
function restoresBlob({ path }: FileEffect, { program, effects }: Step): boolean {
  return program === 'git' && effects.some((each) => each.kind === 'read' && each.path === path);
}

/** Undefined if the effect loses nothing there. */
function chooseManner({ kind, path, below, isMatched, source }: FileEffect, { stats }: Place): Manner | undefined {
  if (!stats) return undefined;
  if (stats.isDirectory()) return below || (kind === 'delete' && !path) ? 'discard' : undefined;
  if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
  if (kind === 'overwrite') return source ? 'named' : 'rewrite';
  return isMatched ? 'discard' : 'named';
}

/** The tree in which to weigh an effect file by file. There is none for a place that is free, or refused as a whole. */
function findTree(forecast: Forecast, effect: FileEffect, place: Place): Tree | undefined {
  const { workspace, covers } = forecast.call;
  const { path, stats } = place;
  const manner = chooseManner(effect, place);
  if (forecast.made.some((made) => isInside(made, path))) return undefined;
  if (history.test(path) && !path.endsWith('.lock')) {
    if (manner && (effect.below?.admits?.(join(effect.path ?? path, 'HEAD')) ?? true)) warnOfHistory(forecast, path);
    return undefined;
  }
  if (path.includes('/.git/') || isTemporaryPath(path, workspace.root, effect)) return undefined;
  const around = findWorktree(stats?.isDirectory() ? path : dirname(path));
  if (isInside(workspace.root, path))
    return openTree(forecast, around && isInside(workspace.root, around.root) ? around : workspace);
  if (around?.commonDirectory === workspace.commonDirectory) return openTree(forecast, around);
  if (effect.kind === 'delete' && (manner === 'discard' || (effect.below && !stats))) {
    if (covers(path)) forecast.dangers.add(`This deletes ${displayPath(path)}, outside this worktree. ${byThePerson}`);
    return undefined;
  }
  return openTree(forecast, around ?? workspaceAt(stats?.isDirectory() ? path : dirname(path)));
}

/** What a deletion does apart from the files that are there now. */
function playDeletion(forecast: Forecast, effect: FileEffect, place: Place | undefined): void {
  const isNamed = !effect.below && !effect.isMatched;
  removeCopies(forecast, place?.path ?? effect.written, isNamed ? 'named' : 'discard');
  if (place || effect.isTemporary) return;
  if (isNamed && !/^"?(?:\$\(|`)/.test(effect.written)) {
    // It is one file, and could be any.
    const tree = openTree(forecast, forecast.call.workspace);
    for (const entry of listEntries(tree)) forecast.doubtful.push(...(entry.disk ? [entry.disk] : []));
  } else forecast.dangers.add(`This deletes ${effect.written}, a path that cannot be worked out. Write the path out.`);
}

function playCopy(forecast: Forecast, step: Step, source: string, path: string): void {
  const from = join(toRealPath(dirname(source)), basename(source));
  const { workspace } = forecast.call;
  noteMade(forecast, [path]);
  if (!isInside(workspace.root, from)) return;
  const { files } = reachFiles(openTree(forecast, workspace), [relative(workspace.root, from) || '.']);
  forecast.copies.push({ path, versions: files.flatMap(({ entry }) => entry.disk ?? []) });
  if (step.effects.some(({ kind }) => kind === 'move')) for (const { entry } of files) entry.disk = undefined;
}

/** An effect's filters know paths as the command spells them, and we know them by their real names. */
function respell({ below, path = '' }: FileEffect, place: Place): Reach {
  const translate = (test: Reach['admits']): Reach['admits'] =>
    test && ((real) => test(join(path, relative(place.path, real))));
  return { ...below, admits: translate(below?.admits), enters: translate(below?.enters) };
}

function warnOfHistory({ dangers }: Forecast, path: string): void {
  dangers.add(`This destroys ${displayPath(path)}, which holds a repository's history. ${byThePerson}`);
}
