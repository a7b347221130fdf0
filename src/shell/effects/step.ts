// What a script would do, as far as its text and the files on disk tell. Nothing is ever run to find out.
import type { SimpleCommand } from '../simple-command.ts';

export interface ScriptAnalysis {
  /**
   * In the order in which they would start. A loop's body counts once for each value. Each branch of a condition counts,
   * unless a file test such as `[ -f x ]` rules it out.
   */
  steps: Step[];
  /** A sentence that names the limit past which the script went unread. `steps` may then be incomplete. */
  problem?: string;
}

/**
 * One program that the script would run. A wrapper such as `sudo`, `xargs` or `sh -c` is a step, and so is each command
 * that it runs. A bare redirection is a step whose program is empty.
 */
export interface Step extends SimpleCommand {
  /** `args` has variables, `~`, braces and globs expanded. These indexes are of the words that could not be, which stay as written. */
  unknownArgs: ReadonlySet<number>;
  /** Absolute, and before the program's own `-C`. Undefined after a `cd` to a place that cannot be worked out. */
  cwd: string | undefined;
  /** It runs in a directory that `mktemp` has just made. It has no `cwd`. */
  isInTemporary?: boolean;
  /** What the script itself exports to the program, by a prefix, `export` or `env`. */
  variables: ReadonlyMap<string, Variable>;
  /** It goes on after the script has ended. */
  isBackground: boolean;
  effects: FileEffect[];
}

export type Variable = { value: string } | 'unknown' | 'unset';

export interface FileEffect {
  /**
   * - `read`: the content is shown, searched, sent or copied. `ls`, `stat`, `test -f` and `wc` do not count.
   * - `load`: the program takes settings from it and shows none, as with `source` or `--env-file`.
   * - `overwrite`: whatever it held is gone.
   * - `edit`: it is changed, appended to, created if missing, or given another mode.
   * - `delete`: it is gone.
   * - `move`: it is gone from here, and the next effect says where to.
   */
  kind: 'read' | 'load' | 'overwrite' | 'edit' | 'delete' | 'move';
  /** Absolute, with symlinks left as they are. Undefined if it cannot be worked out. */
  path: string | undefined;
  /** Without a `path`, the directory that its known start names: `/tmp` for `/tmp/build-$ID`. */
  within?: string;
  /** As the script wrote it, for messages. */
  written: string;
  /** A glob, `find` or a pipe chose it, and not the script's author by name. */
  isMatched?: boolean;
  /** It is something that `mktemp` has just made, or inside that. It has no `path`. */
  isTemporary?: boolean;
  /** Of each line that is read, only what comes before the first `=` is shown. */
  showsOnlyKeys?: boolean;
  /** The file that it is copied or moved from. */
  source?: string;
  /** The effect also reaches what is below, if it is a directory. With `isMatched`, `path` itself must be admitted too. */
  below?: Reach;
}

/** Which files below a directory a program goes to. */
export interface Reach {
  skipsHidden?: boolean;
  /** It leaves out what git ignores, as `rg` does. */
  skipsIgnored?: boolean;
  /** Whether it goes to this path even if it is hidden or ignored, as `rg -g` does. */
  insists?(path: string): boolean;
  /** It goes only to what git tracks. */
  skipsUntracked?: boolean;
  /** False for a directory below which it admits nothing. It only saves time. */
  enters?(directory: string): boolean;
  /** Whether its own filters, such as `--include` or `-name`, let this absolute path through. True where in doubt. */
  admits?(path: string): boolean;
  /** For a search, whether it could show something of a file with this text. True where in doubt. */
  wouldShow?(text: string, path?: string): boolean;
}
