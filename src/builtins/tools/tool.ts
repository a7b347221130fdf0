// What we know of a formatter, linter or type checker. The entries are in table.ts.
import type { Builtin } from '../../config/builtin.ts';
import { compileNameGlobs } from './name-globs.ts';

export interface Tool {
  summary: string;
  role: keyof typeof roles;
  /** The program that must be installed. */
  program: string;
  run: string;
  /** Globs as `compileNameGlobs` takes them. What a tool must skip goes here too, which leaves `exclude` to the person. */
  files: string[];
  found: Detection;
  /** For a tool that judges each file alone, on one core: from how many files each, more processes are quicker. */
  filesPerCore?: number;
  excludes?: OwnExcludes;
  /** Absent for a tool that keeps a cache of its own. */
  dependsOn?: Dependencies;
}

/** Where a project's excludes are, for a tool that would ignore them when it is given files. */
export interface OwnExcludes {
  settings: string[];
  /** A `rooted-regex` sees each path with a slash in front. */
  syntax: 'globs' | 'regex' | 'rooted-regex';
  /** The settings nearest to each file count, and not only those where the tool runs. */
  isNested?: true;
}

/** How `init` tells that a project uses a tool, and where it runs. */
export interface Detection {
  /** An npm package that some package.json must name. By default it runs beside the outermost of those. */
  npm?: string;
  /** The project's Python settings or requirements must name the program. */
  python?: true;
  /** The name of a file that the project must have. */
  marker?: RegExp;
  /** Runs it beside each marker, the outermost ones, or those in a package. */
  beside?: 'each' | 'outermost' | 'package';
  /** A command that succeeds if it is installed. */
  probe?: [string, ...string[]];
  /** Left out where this other tool is in use, since the two would undo each other's work. */
  yieldsTo?: string;
}

/** What a tool's result depends on, apart from the files that it is given and the installed program. */
export interface Dependencies {
  /** `project` adds every file that git does not ignore. */
  scope: 'file' | 'project';
  /** For a `node` tool, each file that it opens and each variable that it reads count too. */
  runtime: 'node' | 'python' | 'native';
  /** It may start another program, for which the other keys must then answer. */
  isLauncher?: true;
  /** Files looked for in each folder above a checked file, up to `/`. With `~/`, in the home or its `.config`. With `.git/`, in the clone's git directory. */
  settings?: string[];
  /** All files of one call get the same settings, so a pass holds only for calls whose files share them. */
  sharesSettings?: true;
  /** Finds, in a settings file, the quoted names of the files that it builds on. */
  bases?: RegExp;
  /** The names of ignored files that it may read. A folder's name ends in a slash, and an empty folder counts as ignored. */
  ignored?: RegExp;
  /** The environment variables that it obeys. */
  variables?: RegExp;
  /** A file with such content leads it to others that we cannot know, and is always checked. */
  opaque?: RegExp;
  /** `run`, made to also print each file that it reads. `lines` finds all that this adds, and captures the absolute paths. */
  listing?: { run: string; lines: RegExp };
  /** Further programs that `run` starts. */
  programs?: string[];
}

/** When each kind of tool runs. The slower it is, the later. */
export const roles = {
  formatter: { on: ['post-edit', 'pre-commit'], fix: true },
  // Not after each edit, because code that is half written has unused names.
  linter: { on: ['stop', 'pre-commit'] },
  projectCheck: { on: ['stop', 'pre-push'], timeout: 300_000 },
} satisfies Record<string, Builtin['settings']>;

export function toBuiltin(name: string, { summary, role, run, files }: Tool): Builtin {
  return { summary, settings: { ...roles[role], run, files: compileNameGlobs(files), builtinTool: name }, options: {} };
}
