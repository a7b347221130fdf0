// Puts a shim in a hook's place, and takes it out again, without losing the hook that was there.
//
//   <hook>                     our shim, or that of pre-commit or prek
//   <hook>.legacy              our shim, under one of those. They overwrite this file unless theirs is on top
//   <hook>.lefthook, .git-lfs  that tool's hook, which our shim calls. `lefthook uninstall` still finds its own
//   <hook>.lefthook.old        what lefthook had moved to `.old`. It cannot install again while that name is taken
//   ../hooks.chained/<hook>    any other hook, which our shim calls. It keeps its name, its depth and its neighbours
import { basename, join } from 'node:path';
import { sha256 } from '../../system/hash.ts';
import { displayPath } from '../../system/paths.ts';
import type { HookFile, HookFiles } from './hook-files.ts';
import { chainedSuffix, renderShim, shimEnd } from './shim-script.ts';

export interface HooksDirectory {
  path: string;
  files: HookFiles;
  /** Where a hook goes that has no place left. */
  keptPath: string;
  expectsLefthook: boolean;
  /** For the person: each hook that does not run. */
  notes: string[];
}

type Places = Record<'top' | 'legacy' | 'old' | 'lefthook' | 'git-lfs' | 'dormant' | 'script', string>;

function placesOf({ path }: HooksDirectory, hook: string): Places {
  const top = join(path, hook);
  return {
    top,
    legacy: `${top}.legacy`,
    old: `${top}.old`,
    lefthook: `${top}.lefthook`,
    'git-lfs': `${top}.git-lfs`,
    dormant: `${top}.lefthook.old`,
    script: join(`${path}${chainedSuffix}`, hook),
  };
}

/** Whether we have been wired into this hook, even if another tool has displaced us since. */
export function hasBeenWired(directory: HooksDirectory, hook: string): boolean {
  const { top, legacy, old, lefthook, script, 'git-lfs': lfs } = placesOf(directory, hook);
  const { read } = directory.files;
  return (
    [top, legacy, old, findSlot(directory, hook)].some((path) => read(path)?.owner === 'us') ||
    [lefthook, lfs].some(read) ||
    readChained(directory, script) !== undefined
  );
}

export function isInPlace(directory: HooksDirectory, hook: string): boolean {
  const file = directory.files.read(findSlot(directory, hook));
  return file?.owner === 'us' && (file.mode & 0o100) !== 0;
}

/** A linked directory is tracked or shared, and is never written to. */
export function isLinked({ path, files }: HooksDirectory): boolean {
  return files.read(path)?.link !== undefined;
}

/** Where our shim belongs. Some scripts, like pre-commit's, give the hook that they find a suffix and call it. */
function findSlot(directory: HooksDirectory, hook: string): string {
  const { files, path } = directory;
  const { top, legacy } = placesOf(directory, hook);
  const { owner, text = '' } = files.read(top) ?? {};
  if (owner !== 'script') return owner === 'legacy-caller' ? legacy : top;
  const isCalled = (name: string): boolean =>
    name.startsWith(hook) && files.read(join(path, name))?.owner === 'us' && text.includes(name.slice(hook.length));
  return join(path, files.list(path).find(isCalled) ?? hook);
}

/** Returns where the shim is. */
export function wireHook(directory: HooksDirectory, hook: string, shim: string): string {
  const { files } = directory;
  const places = placesOf(directory, hook);
  const { top, legacy, old, lefthook, dormant } = places;
  const ownerOf = (path: string): string | undefined => files.read(path)?.owner;
  if (files.read(places.script) && !readChained(directory, places.script)) files.remove(places.script);
  // `lefthook uninstall` has given the place back to the hook that it once displaced.
  if (files.read(lefthook) && ownerOf(lefthook) !== 'lefthook') chain(directory, places, lefthook);
  if (ownerOf(top) === 'lefthook' && ownerOf(old) === 'legacy-caller' && ownerOf(legacy) === 'us') {
    chain(directory, places, top);
    files.move(old, top);
  }
  const slot = findSlot(directory, hook);
  const ours = [...new Set([slot, top, legacy, old])].filter((path) => ownerOf(path) === 'us');
  const appended = ours.map((path) => readAppended(files.read(path)?.text)).join('');
  if (files.read(slot) && ownerOf(slot) !== 'us') chain(directory, places, slot);
  files.write(slot, shim + appended, 0o755);
  for (const path of ours) if (path !== slot) files.remove(path);
  if (directory.expectsLefthook && files.read(old) && old !== slot) {
    if (files.read(dormant)) setAside(directory, dormant, 'lefthook has displaced another hook since');
    if (ownerOf(old) !== ownerOf(top)) directory.notes.push(describeDormant(places, files.read(old)));
    files.move(old, dormant);
  }
  return slot;
}

/** Leaves the hook as it would be if we had never been installed. */
export function unwireHook(directory: HooksDirectory, hook: string): void {
  const { files } = directory;
  const places = placesOf(directory, hook);
  const slot = gather(directory, hook);
  const appended = readAppended(files.read(slot)?.text);
  // lefthook calls git-lfs by itself, and otherwise leaves room for nobody.
  const [heir, ...others] = [places.lefthook, places.script, places['git-lfs']].filter(files.read);
  if (heir) files.move(heir, slot);
  else files.remove(slot);
  const restored = files.read(slot);
  if (appended && restored?.link === undefined) {
    files.write(slot, (restored?.text ?? '#!/bin/sh\n') + appended, restored?.mode ?? 0o755);
  } else if (appended) {
    files.write(`${slot}.added`, `#!/bin/sh\n${appended}`, 0o755);
    setAside(directory, `${slot}.added`, 'these lines were added to our hook');
  }
  if (files.read(places.dormant)) files.move(places.dormant, places.old);
  for (const path of others) {
    if (path === places['git-lfs'] && heir === places.lefthook) files.remove(path);
    else setAside(directory, path, `${displayPath(slot)} has room for one hook only`);
  }
}

/** Takes in a hook that another tool put in a directory which git is about to stop using. */
export function admitHook(directory: HooksDirectory, hook: string, from: string): void {
  const { files } = directory;
  const places = placesOf(directory, hook);
  const slot = gather(directory, hook);
  if (files.read(from)?.owner === 'legacy-caller') {
    if (slot === places.top) files.move(slot, places.legacy);
    files.move(from, places.top);
  } else {
    chain(directory, places, from);
  }
}

/** Links a chained script's former neighbours into its directory, for one that finds them through its own path. */
export function linkNeighbours(directory: HooksDirectory): void {
  const { path, files } = directory;
  const chained = `${path}${chainedSuffix}`;
  const hasScript = files.list(chained).some((name) => readChained(directory, join(chained, name)));
  const isNeighbour = (name: string): boolean =>
    !/\.(sample|legacy|old|lefthook|git-lfs|tmp)$/.test(name) && !hasBeenWired(directory, name);
  const neighbours = hasScript ? files.list(path).filter(isNeighbour) : [];
  for (const name of files.list(chained)) {
    if (!neighbours.includes(name) && !readChained(directory, join(chained, name))) files.remove(join(chained, name));
  }
  for (const name of neighbours) {
    if (!files.read(join(chained, name))) files.link(join(chained, name), neighbourLink(directory, name));
  }
}

export function setAside({ files, keptPath, notes }: HooksDirectory, path: string, reason: string): void {
  const kept = join(keptPath, `${basename(path)}-${sha256(files.read(path)?.text ?? '').slice(0, 8)}`);
  files.move(path, kept);
  notes.push(
    `The git hook that is now ${displayPath(kept)} no longer runs: ${reason}. To keep it, call it from agenthooks.yaml.`,
  );
}

/** Brings the hook's files into their places, whatever other tools have done to them, with the shim that it has. */
function gather(directory: HooksDirectory, hook: string): string {
  const existing = isInPlace(directory, hook) ? directory.files.read(findSlot(directory, hook))?.text : undefined;
  const shim = existing?.slice(0, existing.length - readAppended(existing).length);
  return wireHook(directory, hook, shim ?? renderShim({ hook, forwards: false, when: 'unless-idle' }));
}

/** Moves a hook to where our shim calls it. A tool's own hook replaces its earlier one. */
function chain(directory: HooksDirectory, places: Places, from: string): void {
  const { files } = directory;
  const { owner, text } = files.read(from) ?? {};
  if (owner === 'lefthook' || owner === 'git-lfs') {
    files.move(from, places[owner]);
  } else if (owner === 'legacy-caller') {
    // Called by another of its kind, it would refuse every commit. Both read the same config.
    setAside(directory, from, 'pre-commit and prek cannot share a hook');
  } else {
    const earlier = files.read(places.script);
    if (earlier && earlier.text !== text) setAside(directory, places.script, 'another script was written in its place');
    files.move(from, places.script);
  }
}

function describeDormant({ dormant, script }: Places, file: HookFile | undefined): string {
  const mend =
    file?.owner === 'legacy-caller'
      ? 'install its tool again (`pre-commit install` or `prek install`)'
      : `move it to ${displayPath(script)}`;
  return `The git hook that is now ${displayPath(dormant)} does not run: lefthook moves aside what it finds. To run both, ${mend}.`;
}

function readChained(directory: HooksDirectory, path: string): HookFile | undefined {
  const file = directory.files.read(path);
  return file?.link === neighbourLink(directory, basename(path)) ? undefined : file;
}

function neighbourLink({ path }: HooksDirectory, name: string): string {
  return join('..', basename(path), name);
}

/** Some tools add their lines to the end of the hook that they find. */
function readAppended(shim = ''): string {
  return shim.split(shimEnd)[1] ?? '';
}
