import { basename, join } from 'node:path';
import { debugError } from '../system/debug.ts';
import { describeError } from '../system/errors.ts';
import { approvalDirectory, readApproval, readInForce, writeInForce } from './approvals.ts';
import { hashWithBases, readBases } from './base-files.ts';
import { type BuiltinTable, findBuiltin } from './builtin.ts';
import { type Config, type Layer, type LayerName, type Layers, layerNames } from './config.ts';
import { type ConfigLocation, configDirectories, configNames, readConfigFile } from './config-files.ts';
import { mergeLayers } from './merge-layers.ts';

export interface ConfigInForce extends Config {
  /** For the person: a line for each file on disk that differs from what runs. */
  notices: string[];
  /** Where the files that `extends` names are. */
  basePaths: string[];
}

interface ResolvedLayer {
  layer?: Layer;
  notice?: string;
  basePaths?: string[];
}

/**
 * The approved config, which is what runs. When the repository's file is missing, `predatesConfig` is asked whether the
 * checked-out commit is older than that file, in which case its hooks are off.
 */
export function resolveConfigInForce(
  location: ConfigLocation | undefined,
  builtins: BuiltinTable,
  predatesConfig: () => boolean,
): ConfigInForce {
  const layers: Layers = {};
  const notices: string[] = [];
  const basePaths: string[] = [];
  const cloneApprovals = approvalDirectory(location);
  for (const name of layerNames) {
    const approvals = name === 'user' ? approvalDirectory(undefined) : cloneApprovals;
    for (const directory of configDirectories(name, location)) {
      const {
        layer,
        notice,
        basePaths: own = [],
      } = resolveLayerOrTell(approvals, name, directory, predatesConfig, name === 'user' ? undefined : location);
      basePaths.push(...own);
      if (notice) notices.push(notice);
      if (!layer) continue;
      layers[name] = layer;
      notices.push(...describeChangedBuiltins(name, layer, builtins));
      break;
    }
  }
  return { ...mergeLayers(layers, builtins), notices, basePaths };
}

/** Says where a layer's built-in hooks are not what they were at `install`, since they come from this executable. */
function describeChangedBuiltins(name: LayerName, { use = {} }: Layer, builtins: BuiltinTable): string[] {
  return Object.entries(use).flatMap(([used, wired]) => {
    const events = findBuiltin(builtins, used)?.settings.on.filter((event) => !wired.includes(event));
    if (!events) return `${used} does not run: this version of agenthooks has no such built-in hook. Upgrade it.`;
    const install = `agenthooks install${name === 'user' ? ' --user' : ''}`;
    return events.length > 0 ? `${used} now also needs ${events.join(', ')}. Run \`${install}\` to wire that.` : [];
  });
}

/**
 * Turns an error into a notice, so that trouble with one file's approvals does not cost the other files their hooks.
 */
function resolveLayerOrTell(...args: Parameters<typeof resolveLayer>): ResolvedLayer {
  try {
    return resolveLayer(...args);
  } catch (error) {
    return { notice: `The hooks of the ${args[1]} config do not run: ${describeError(error)}` };
  }
}

/** The approval of the file on disk. If it has none, the one that was last in force, with a notice that says why. */
function resolveLayer(
  approvals: string,
  name: LayerName,
  directory: string,
  predatesConfig: () => boolean,
  location: ConfigLocation | undefined,
): ResolvedLayer {
  const lastHere = readInForce(approvals, name, directory);
  let problem: string | undefined;
  try {
    const file = readConfigFile(name, directory);
    if (file) {
      const latest = readApproval(approvals, name, file.hash);
      const bases = readBases(file, latest?.bases ?? [], location);
      const hash = hashWithBases(file, bases);
      const layer = hash === file.hash ? latest : readApproval(approvals, name, hash);
      if (layer && hash !== lastHere) rememberInForce(approvals, name, directory, hash);
      if (layer) return { layer, basePaths: bases.map(({ path }) => path) };
      const changed = latest?.bases?.find((base, index) => base.hash !== bases[index]?.hash);
      problem = `${changed?.name ?? nameFile(name, file.path)} has content that is not approved.`;
    }
  } catch (error) {
    problem = describeError(error);
  }
  const last = lastHere ?? (name === 'repository' ? readInForce(approvals, name) : undefined);
  if (!problem && (!last || (name === 'repository' && predatesConfig()))) return {};
  problem ??= `${nameFile(name, join(directory, configNames[name][0]))} is gone.`;
  const layer = last ? readApproval(approvals, name, last) : undefined;
  if (last && !layer) problem = `The stored approval of the ${name} config is damaged.`;
  const effect = layer ? 'The last approved version stays in force' : 'Its hooks do not run';
  return {
    layer,
    notice: `${problem} ${effect} until you run \`agenthooks install${name === 'user' ? ' --user' : ''}\`.`,
  };
}

/** Names a file without regard to the current directory, since a notice with new words is shown again. */
function nameFile(name: LayerName, path: string): string {
  return name === 'user' ? path : basename(path);
}

function rememberInForce(approvals: string, name: LayerName, directory: string, hash: string): void {
  try {
    writeInForce(approvals, name, directory, hash);
  } catch (error) {
    // The state is read-only in an agent's sandbox. The next call from outside it catches up.
    debugError(`recording which ${name} config is in force`, error);
  }
}
