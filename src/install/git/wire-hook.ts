// Puts a shim in one hook's slot, and takes it out again, without losing the hook that was there.
import { basename, join } from 'node:path';
import { sha256 } from '../../system/hash.ts';
import { displayPath } from '../../system/paths.ts';
import type { HookFile } from './hook-files.ts';
import { renderShim, shebang, shimEnd, shimMark } from './shim-script.ts';
import { findSlot, type HooksDirectory, isInPlace, type Places, placesOf, readChained } from './slots.ts';

/** Writes the shim to the hook's slot, and moves what was there to where the shim calls it. Returns the slot. */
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
  const [before, , after] = splitShim(ours[0] && files.read(ours[0])?.text);
  if (files.read(slot) && ownerOf(slot) !== 'us') {
    // Written first, so that the place is empty only between two renames.
    files.write(`${slot}.tmp`, before + shim + after, 0o755);
    chain(directory, places, slot);
    files.move(`${slot}.tmp`, slot);
  }
  files.write(slot, before + shim + after, 0o755);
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
  const slot = regroupFiles(directory, hook);
  const [before, , after] = splitShim(files.read(slot)?.text);
  // The first of the displaced hooks gets the slot back. lefthook comes first: it calls git-lfs by itself, and leaves
  // room for nobody else.
  const [heir, ...others] = [places.lefthook, places.script, places['git-lfs']].filter(files.read);
  if (heir) files.move(heir, slot);
  else files.remove(slot);
  if (before + after !== shebang) {
    // Lines added to our shim stay a file of their own: the heir may be in another language, or end with `exit`.
    const path = heir ? `${slot}.added` : slot;
    files.write(path, before + after, 0o755);
    if (heir) setAside(directory, path, 'it holds lines that were added to our own');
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
  const slot = regroupFiles(directory, hook);
  if (files.read(from)?.owner === 'legacy-caller') {
    if (slot === places.top) files.move(slot, places.legacy);
    files.move(from, places.top);
  } else {
    chain(directory, places, from);
  }
}

/** Moves a hook that has no place left to the kept folder, and tells the person. */
export function setAside({ files, keptPath, notes }: HooksDirectory, path: string, reason: string): void {
  const kept = join(keptPath, `${basename(path)}-${sha256(files.read(path)?.text ?? '').slice(0, 8)}`);
  files.move(path, kept);
  notes.push(
    `The git hook that is now ${displayPath(kept)} no longer runs: ${reason}. To keep it, call it from agenthooks.yaml.`,
  );
}

/** Brings the hook's files into their places, whatever other tools have done to them, with the shim that it has. */
function regroupFiles(directory: HooksDirectory, hook: string): string {
  const existing = isInPlace(directory, hook) ? directory.files.read(findSlot(directory, hook))?.text : undefined;
  return wireHook(
    directory,
    hook,
    splitShim(existing)[1] || renderShim({ hook, forwards: false, when: 'unless-idle' }),
  );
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

/** Splits a shim's file into our own text, and the lines that people and tools added before and after it. */
function splitShim(text = shebang): [before: string, own: string, after: string] {
  const start = text.includes(shimMark) ? text.indexOf(shimMark) : text.length;
  const end = text.includes(shimEnd) ? text.indexOf(shimEnd) + shimEnd.length : text.length;
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}
