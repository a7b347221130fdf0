// What the checks ask git. Each question is asked at most once, and only when a rule needs the answer.
import { git, joinWithNul, splitOnNul, tryGit } from '../../../git/run-git.ts';
import type { Workspace } from '../../../git/workspace.ts';

const attributeNames = ['binary', 'text', 'whitespace', 'filter', 'conflict-marker-size'] as const;

/** Each is `set`, `unset` or a value, and absent where .gitattributes does not name it. */
export type Attributes = Partial<Record<(typeof attributeNames)[number], string>>;

export interface Repository {
  root: string;
  listIndexed(): readonly string[];
  isIndexed(path: string): boolean;
  /** Whether HEAD lacks the file, under this name and under one that it was renamed from. */
  isNew(path: string): boolean;
  /** The mode in the index, where `core.fileMode` says that the one on disk means nothing. */
  readRecordedMode(path: string): 'executable' | 'plain' | 'unknown' | undefined;
  readAttributes(paths: readonly string[]): Map<string, Attributes>;
  listIgnored(paths: readonly string[]): string[];
}

/** In a folder without git, no file is indexed or ignored. `known` gives the index's paths, where they are at hand. */
export function openRepository(
  { root, gitDirectory }: Pick<Workspace, 'root' | 'gitDirectory'>,
  env: NodeJS.ProcessEnv,
  known?: () => string[],
): Repository {
  const list = (args: string[], paths?: readonly string[]): string[] =>
    gitDirectory ? splitOnNul(git(args, { cwd: root, env, input: paths && joinWithNul(paths) })) : [];
  const listIndexed = once(known ?? (() => list(['ls-files', '-z'])));
  const indexed = once(() => new Set(listIndexed()));
  const added = once(
    () =>
      new Set(
        list([
          'diff',
          '--cached',
          '-z',
          '--name-only',
          '--no-relative',
          '--ita-visible-in-index',
          '-M',
          '--diff-filter=A',
          '--',
        ]),
      ),
  );
  const modes = once(() => {
    const setting = tryGit(['config', '--bool', 'core.fileMode'], { cwd: root, env }).stdout.toString();
    if (!gitDirectory || setting.trim() !== 'false') return undefined;
    const entries = list(['ls-files', '-z', '--stage']);
    return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.startsWith('100755')]));
  });
  return {
    root,
    listIndexed,
    isIndexed: (path) => indexed().has(path),
    isNew: (path) => !indexed().has(path) || added().has(path),
    readRecordedMode(path) {
      if (!modes()) return undefined;
      const isExecutable = modes()?.get(path);
      return isExecutable === undefined ? 'unknown' : isExecutable ? 'executable' : 'plain';
    },
    readAttributes(paths) {
      const fields = list(['check-attr', '-z', '--stdin', ...attributeNames], paths);
      const attributes = new Map<string, Attributes>();
      for (let index = 0; index < fields.length; index += 3) {
        const [path = '', name = '', value] = fields.slice(index, index + 3);
        if (value !== 'unspecified') attributes.set(path, { ...attributes.get(path), [name]: value });
      }
      return attributes;
    },
    listIgnored(paths) {
      if (!gitDirectory) return [];
      // With `./`, a name that starts with a colon is no pathspec. It exits 1 when none is ignored.
      const input = joinWithNul(paths.map((path) => `./${path}`));
      const ignored = splitOnNul(tryGit(['check-ignore', '-z', '--stdin'], { cwd: root, env, input }).stdout);
      return [...ignored.map((path) => path.slice(2)), ...paths.filter((path) => path.startsWith('.git/'))];
    },
  };
}

function once<Value>(compute: () => Value): () => Value {
  let computed: [Value] | undefined;
  return () => {
    computed ??= [compute()];
    return computed[0];
  };
}
