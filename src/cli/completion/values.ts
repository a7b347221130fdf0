// The values that an option or an operand can have.
import { builtins } from '../../builtins/table.ts';
import { listEventNames } from '../../config/catalog.ts';
import { type ConfigOnDisk, readConfig } from '../../config/config-on-disk.ts';
import { mergeAgents } from '../../config/merge-layers.ts';
import { tryGit } from '../../git/run-git.ts';
import { commonEventNames, toolClasses } from '../../protocol/event-names.ts';
import { providers } from '../../providers/table.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { completionScripts } from './completion.ts';

export interface Candidate {
  word: string;
  description?: string;
}

interface Typed {
  operands: readonly string[];
  /** The word so far. */
  word: string;
}

/** By a flag, by the name of a value, or by a command and the name of its operand. */
const sources: Record<string, (typed: Typed) => readonly (string | Candidate)[]> = {
  // There are many native events, so they show only after a provider's name.
  '<event>': ({ word }) => (word.includes(':') ? listEventNames(providers) : commonEventNames),
  '--hook': ({ operands: [event] }) =>
    readCurrentConfig()
      .hooks.filter(({ on }) => event === undefined || on.includes(event))
      .map(({ name }) => name),
  'test <hooks>': () => Object.values(readCurrentConfig().sources).flatMap(({ examples }) => [...examples.keys()]),
  '<agent>': () => [
    ...providers.filter(({ loadDispatch }) => loadDispatch).map(({ name }) => name),
    ...Object.keys(mergeAgents(readCurrentConfig().layers)),
  ],
  'builtins <name>': () => Object.entries(builtins).map(([word, { summary }]) => ({ word, description: summary })),
  'log <show>': () => ['show'],
  '--since': () => ['10m', '1h', '1d'],
  '<shell>': () => [...completionScripts.keys()],
  '<ref>': () => listRefs('refs/heads', 'refs/remotes', 'refs/tags'),
  '--branch': () => listRefs('refs/heads'),
  '--by': () => ['agent', 'person'],
  '--tool': () => toolClasses,
};

/** The values from the first of these keys that has a source. */
export function listValues(keys: readonly string[], typed: Typed): Candidate[] {
  const source = keys.map((key) => sources[key]).find(Boolean);
  return (source?.(typed) ?? []).map((each) => (typeof each === 'string' ? { word: each } : each));
}

function readCurrentConfig(): ConfigOnDisk {
  return readConfig(findCurrentWorkspace(), providers, builtins);
}

function listRefs(...namespaces: string[]): string[] {
  const { stdout } = tryGit(['for-each-ref', '--format=%(refname:short)', ...namespaces], { cwd: '.' });
  return stdout.toString().match(/.+/g) ?? [];
}
