// A job's home is links to the real one's entries, without the caller's instructions. It is no security boundary.
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ConfigDirectory, Environment } from '../providers/dispatch.ts';
import { findProvider, providers } from '../providers/table.ts';
import { resolveRealPath, unlessMissing, writeFileAtomically } from '../system/files.ts';
import { makePrivateDirectory, realHomeDirectory } from '../system/paths.ts';
import type { HomePlan } from './launch-plan.ts';

const instructionEntries = ['.anthropic', '.agents', '.agent'];

export function locateConfigDirectory({ name, variable }: ConfigDirectory, env: Environment): string {
  return resolve((variable && env[variable]) || join(realHomeDirectory(), name));
}

/** Every provider's directory is isolated, since any agent may start any other. */
export async function planHome(path: string, env: Environment): Promise<HomePlan> {
  const rebuilt: HomePlan['rebuilt'] = [];
  for (const provider of providers) {
    const config = (await provider.loadDispatch?.())?.configDirectory;
    if (!config?.isolation) continue;
    const source = locateConfigDirectory(config, env);
    rebuilt.push({ provider: provider.name, variable: config.variable, source, path: join(path, config.name) });
  }
  return { path, real: realHomeDirectory(), rebuilt };
}

export async function buildHome(home: HomePlan, directory: string): Promise<void> {
  for (const { provider, source, path } of home.rebuilt) {
    const isolation = await loadIsolation(provider);
    if (!isolation || !unlessMissing(() => statSync(source))) continue;
    for (const name of isolation.durableDirectories) makePrivateDirectory(join(source, name));
    linkEntries(source, path, isolation.leftOut);
    const files = isolation.renderFiles({ configDirectory: source, realHome: home.real, directory });
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(path, name), content, { mode: 0o600, flag: 'wx' });
    }
  }
  linkEntries(
    home.real,
    home.path,
    instructionEntries,
    home.rebuilt.map(({ path }) => path),
  );
}

/** A login that was refreshed during the job may have voided the one in the real home. */
export async function keepRefreshedFiles(home: HomePlan): Promise<void> {
  for (const { provider, source, path } of home.rebuilt) {
    for (const name of (await loadIsolation(provider))?.durableFiles ?? []) {
      const refreshed = unlessMissing(() => lstatSync(join(path, name)));
      const original = unlessMissing(() => statSync(join(source, name)));
      if (!refreshed?.isFile() || !original || original.mtimeMs > refreshed.mtimeMs) continue;
      writeFileAtomically(resolveRealPath(join(source, name)), readFileSync(join(path, name)), 0o600);
    }
  }
}

async function loadIsolation(provider: string): Promise<ConfigDirectory['isolation']> {
  return (await findProvider(provider)?.loadDispatch?.())?.configDirectory?.isolation;
}

/** A name that is left out covers its variants too, such as `settings.json.bak` and `skills-old`. */
function linkEntries(source: string, target: string, leftOut: readonly string[], taken: readonly string[] = []): void {
  makePrivateDirectory(target);
  for (const entry of unlessMissing(() => readdirSync(source)) ?? []) {
    const isLeftOut = leftOut.some((name) => entry.startsWith(name) && /^[.-]?$/.test(entry.charAt(name.length)));
    if (!isLeftOut && !taken.includes(join(target, entry))) symlinkSync(join(source, entry), join(target, entry));
  }
}
