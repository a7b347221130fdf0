import type { Check } from '../check.ts';
import { caseConflict } from './case-conflict.ts';
import { brokenSymlinks, largeFiles, shebangs } from './file-kinds.ts';
import { mergeConflict } from './merge-conflict.ts';
import { endOfFile, lineEndings, trailingWhitespace } from './whitespace.ts';

/** A parser is loaded only when there is a file for it. */
export const rules: Readonly<Record<string, Check>> = {
  'line-endings': lineEndings,
  'trailing-whitespace': trailingWhitespace,
  'end-of-file': endOfFile,
  'merge-conflict': mergeConflict,
  'large-files': largeFiles,
  'case-conflict': caseConflict,
  'valid-json': async (setup) => (await import('./valid-json.ts')).validJson(setup),
  'valid-yaml': async (setup) => (await import('./valid-yaml.ts')).validYaml(setup),
  'valid-toml': async (setup) => (await import('./valid-toml.ts')).validToml(setup),
  'broken-symlinks': brokenSymlinks,
  shebangs,
};
