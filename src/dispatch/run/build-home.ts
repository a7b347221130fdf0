// Makes the home that plan/isolated-home.ts has planned, and saves what must outlive it.
import { lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Isolation } from '../../providers/contracts/dispatch.ts';
import { findProvider } from '../../providers/table.ts';
import { listDirectory, resolveRealPath, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { loadGuardEntries } from '../plan/guard-entries.ts';
import type { HomePlan } from '../types.ts';

const instructionEntries = ['.anthropic', '.agents', '.agent'];

export async function buildHome(home: HomePlan, directory: string): Promise<void> {
  for (const rebuilt of home.rebuilt) {
    const { source, path } = rebuilt;
    const [provider, isolation] = [findProvider(rebuilt.provider), await loadIsolation(rebuilt)];
    if (!provider || !isolation || !unlessMissing(() => statSync(source))) continue;
    for (const name of isolation.durableDirectories) makePrivateDirectory(join(source, name));
    const seenAs = home.isContained ? join(home.real, relative(home.path, path)) : source;
    linkEntries(source, path, isolation.leftOut, { seenAs });
    const addGuards = await loadGuardEntries(provider);
    const files = isolation.renderFiles({ configDirectory: source, realHome: home.real, directory, addGuards });
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(path, name), content, { mode: 0o600, flag: 'wx' });
    }
  }
  if (home.isContained) return;
  linkEntries(home.real, home.path, instructionEntries, { taken: home.rebuilt.map(({ path }) => path) });
}

/** Copies a login that was refreshed during the job back to the real home, whose own may no longer be valid. */
export async function keepRefreshedFiles(home: HomePlan): Promise<void> {
  for (const rebuilt of home.rebuilt) {
    const { source, path } = rebuilt;
    for (const name of (await loadIsolation(rebuilt))?.durableFiles ?? []) {
      const refreshed = unlessMissing(() => lstatSync(join(path, name)));
      const original = unlessMissing(() => statSync(join(source, name)));
      if (!refreshed?.isFile() || !original || original.mtimeMs > refreshed.mtimeMs) continue;
      writeFileAtomically(resolveRealPath(join(source, name)), readFileSync(join(path, name)), 0o600);
    }
  }
}

async function loadIsolation({ provider, isReadOnly }: HomePlan['rebuilt'][number]): Promise<Isolation | undefined> {
  const config = (await findProvider(provider)?.loadDispatch?.())?.configDirectory;
  return isReadOnly ? config?.readOnlyIsolation : config?.isolation;
}

/** Links each entry of `source` into `target`. A name that is left out covers its variants too: `settings.json.bak`. */
function linkEntries(
  source: string,
  target: string,
  leftOut: readonly string[],
  { taken = [], seenAs = source }: { taken?: readonly string[]; seenAs?: string },
): void {
  makePrivateDirectory(target);
  for (const entry of listDirectory(source)) {
    const isLeftOut = leftOut.some((name) => entry.startsWith(name) && /^[.-]?$/.test(entry.charAt(name.length)));
    if (!isLeftOut && !taken.includes(join(target, entry))) symlinkSync(join(seenAs, entry), join(target, entry));
  }
}
