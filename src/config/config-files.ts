import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeUtf8 } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { limit, MiB } from '../system/limits.ts';
import { displayPath, userConfigDirectory } from '../system/paths.ts';
import type { LayerName } from './config.ts';
import { dropExamples } from './drop-examples.ts';

export interface ConfigFile {
  path: string;
  text: string;
  /** The hash of `text`, which has no BOM and no CRLF, less its examples. So none of these needs a new approval. */
  hash: string;
}

/** The parts of a workspace that decide where its config is. */
export interface ConfigLocation {
  root: string;
  mainRoot: string;
  gitDirectory: string | undefined;
  commonDirectory: string;
}

export const configNames: Record<LayerName, readonly [string, string]> = {
  repository: ['agenthooks.yaml', 'agenthooks.yml'],
  local: ['agenthooks.local.yaml', 'agenthooks.local.yml'],
  user: ['config.yaml', 'config.yml'],
};

/**
 * Where to look for a layer's file, nearest first. Git ignores the local file, so a linked worktree without its own
 * uses the main checkout's.
 */
export function configDirectories(layer: LayerName, location: ConfigLocation | undefined): string[] {
  if (layer === 'user') return [userConfigDirectory()];
  if (!location) return [];
  return layer === 'local' ? [...new Set([location.root, location.mainRoot])] : [location.root];
}

export function findConfigPaths(layer: LayerName, directory: string): string[] {
  return configNames[layer].map((name) => join(directory, name)).filter((path) => existsSync(path));
}

/** Undefined when there is no such file. Throws when there is one that cannot be used. */
export function readConfigFile(layer: LayerName, directory: string): ConfigFile | undefined {
  const [path, rival] = findConfigPaths(layer, directory);
  if (!path) return undefined;
  if (rival) throw new Error(`both ${displayPath(path)} and ${displayPath(rival)} exist. Keep one.`);
  return readConfigAt(path);
}

export function readConfigAt(path: string): ConfigFile {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${displayPath(path)} is not a regular file.`);
  if (stats.size > limit('configBytes', MiB))
    throw new Error(`${displayPath(path)} is over the config limit of 1 MiB.`);
  const text = decodeUtf8(readFileSync(path), path)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  return { path, text, hash: sha256(dropExamples(text)) };
}
