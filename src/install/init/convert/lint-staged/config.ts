import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { editJsonFile } from '../../../../system/edit/json-document.ts';
import { removeItem } from '../../../../system/edit/json-edit.ts';
import { findFiles, type Project } from '../../detect/project.ts';
import { isRecord } from '../shared/conversion.ts';

const configName = /^(\.lintstagedrc(\.(json|ya?ml|[cm]?[jt]s))?|lint-staged\.config\.[cm]?[jt]s)$/;
// A string, a comment or a bare key of JavaScript. A string with an escape or a substitution matches none.
const token = /(["'`])((?:(?!\1|\$\{)[^\\\n])*)\1|\/\/.*|\/\*[\s\S]*?\*\/|([\w$]+)(?=\s*:)/g;
// What does nothing when the module runs: types, and the directive for strict mode.
const inertCode =
  /^import type [^;\n]*;?$|^["']use strict["'];?$|(?<=^const \w+): [\w.]+(?= =)|(?<=\}) (?:satisfies|as) [\w.]+(?=;?$)/gm;
const soleExport =
  /^\s*(?:(?:module\.exports\s*=|export default)\s*(\{.*\})|const (\w+)\s*=\s*(\{.*\})[\s;]*(?:module\.exports\s*=|export default)\s*\2)[\s;]*$/s;

export function findLintStagedConfigs(project: Project): string[] {
  const manifests = [...project.manifests].filter(([, manifest]) => 'lint-staged' in manifest);
  return [...manifests.map(([directory]) => join(directory, 'package.json')), ...findFiles(project, configName)];
}

/** A config's globs, each with its tasks. */
export function readLintStagedConfig(project: Project, source: string): [glob: string, tasks: unknown][] {
  let config: unknown;
  if (source.endsWith('package.json')) config = project.manifests.get(dirname(source))?.['lint-staged'];
  else if (/\.[cm]?[jt]s$/.test(source)) config = readExportedObject(project.read(source), source);
  else config = parse(project.read(source), { logLevel: 'error' });
  if (!isRecord(config)) throw new Error(`${source} does not map globs to commands`);
  return Object.entries(config).filter(([glob]) => glob !== '$schema');
}

export function removeLintStagedConfigs(project: Project): void {
  for (const source of findLintStagedConfigs(project)) {
    const path = project.path(source);
    if (source.endsWith('package.json')) editJsonFile(project.edits, path, (json) => removeItem(json, ['lint-staged']));
    else project.edits.edit(path, () => undefined);
  }
}

/** Reads a module that only exports an object of strings and lists, by rewriting it as JSON. It is never run. */
export function readExportedObject(code: string, source: string): unknown {
  const quoted = code
    .replace(inertCode, '')
    .replace(token, (_, __, text?: string, key?: string) => JSON.stringify(text ?? key) ?? ' ');
  const [, direct, , named] = soleExport.exec(quoted) ?? [];
  try {
    return JSON.parse((direct ?? named ?? '').replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g, '$1'));
  } catch {
    throw new Error(`${source} is code, which init does not run`);
  }
}
