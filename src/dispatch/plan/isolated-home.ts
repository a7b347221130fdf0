// A dispatched agent gets a home of its own, made of links to what the real one holds, without the person's instruction
// files. It is no security boundary.
import { lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { ConfigDirectory, Environment, Isolation } from '../../providers/contracts/dispatch.ts';
import { findProvider, providers } from '../../providers/table.ts';
import { listDirectory, resolveRealPath, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import { makePrivateDirectory, realHomeDirectory } from '../../system/paths.ts';
import type { HomePlan } from '../types.ts';
import { containerHome } from './environment.ts';
import type { AgentDefinition } from './find-agent.ts';
import { loadGuardEntries } from './guard-entries.ts';

const instructionEntries = ['.anthropic', '.agents', '.agent'];

export function locateConfigDirectory(
  { name, variable, variableNamesHome }: ConfigDirectory,
  env: Environment,
): string {
  const value = variable && env[variable];
  return value && !variableNamesHome ? resolve(value) : resolve(value || realHomeDirectory(), name);
}

/**
 * Plans the home of a dispatch on the host. Every provider's directory is isolated, since any agent may start any
 * other. `reader` is the provider of a read-only dispatch.
 */
export async function planHome(path: string, env: Environment, reader: string | undefined): Promise<HomePlan> {
  const home: HomePlan = { path, real: realHomeDirectory(), rebuilt: [], env: {} };
  for (const provider of providers) {
    const config = (await provider.loadDispatch?.())?.configDirectory;
    const isReadOnly = provider.name === reader && config?.readOnlyIsolation !== undefined;
    if (!config || !(isReadOnly || config.isolation)) continue;
    const source = locateConfigDirectory(config, env);
    home.rebuilt.push({ provider: provider.name, source, path: join(path, config.name), isReadOnly });
    const moved = config.variable && env[config.variable];
    if (moved) Object.assign(home.env, pointAt(config, path), config.keepLogin?.(moved, env));
  }
  return home;
}

/**
 * Plans the copy of the config directory at which a read-only dispatch in a container is pointed. The copy is in its
 * scratch directory. The container also gets the real directory, whole.
 */
export function planContainedHome(
  path: string,
  { name, configDirectory }: AgentDefinition,
  env: Environment,
): HomePlan | undefined {
  if (!configDirectory?.readOnlyIsolation) return undefined;
  const source = locateConfigDirectory(configDirectory, env);
  const rebuilt = [{ provider: name, source, path: join(path, configDirectory.name), isReadOnly: true }];
  return { path, real: containerHome, isContained: true, rebuilt, env: pointAt(configDirectory, path) };
}

function pointAt({ name, variable, variableNamesHome }: ConfigDirectory, home: string): Environment {
  return variable ? { [variable]: variableNamesHome ? home : join(home, name) } : {};
}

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
