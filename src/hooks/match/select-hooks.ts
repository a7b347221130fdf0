import type { Scan } from '../../builtins/checks/inspect/inspect-files.ts';
import { type ConfiguredHook, judgesPushedCommit } from '../../config/config.ts';
import { listPlaceholders } from '../../config/placeholders.ts';
import { createLinkTest, isMisdecoded, locateOnDisk } from '../../git/changes/file-names.ts';
import type { HookEvent, ToolClass } from '../../protocol/event.ts';
import { type AgentEventName, isGitEvent, type Shorthand, shorthands } from '../../protocol/event-names.ts';
import { type ParsedCommands, parseCommands } from '../../shell/parse-commands.ts';
import { pathExists } from '../../system/files.ts';
import { matchesCommand } from './match-command.ts';
import { filterFiles, groupByDirectory, SlowGlobError } from './match-files.ts';
import { matchTexts } from './match-text.ts';
import { matchesTool } from './match-tool.ts';
import { matchesTypes } from './match-types.ts';
import { type FileFacts, sortMatchingFiles } from './sort-files.ts';

export interface FileSet extends FileFacts {
  files: readonly string[];
  /** A deletion can break a build, so it triggers a hook; but it is never handed to one. */
  deleted: readonly string[];
  unreachable?: readonly string[];
  /** Names the limit past which a shell command's files went unlisted. */
  problem?: string;
}

export interface Target {
  /** Relative to the root. */
  directory: string;
  /** Relative to `directory`. */
  files: string[];
}

export interface Selection {
  hook: ConfiguredHook;
  /** Relative to the root. */
  files: string[];
  /** What also triggered it, though it is not given them: deletions, symlinks, and what a merge took from a parent. */
  deleted: string[];
  /** The files that it cannot be given, because their names are not UTF-8. They make it fail. */
  misnamed?: string[];
  /** Where it runs: the root, or each directory that `dir` picked. */
  targets: Target[];
  /** Why the filters could not be evaluated. It counts as a crash of the hook. */
  problem?: string;
  /** Why it matched, where that would surprise. */
  remark?: string;
  /** For a built-in check at a commit: what the staged content showed, before anything was hidden. */
  scan?: Scan;
  /** The only files that it will rewrite, where that is known ahead. */
  toFix?: string[];
  /** At a commit, it is known ahead to have passed on the same content, in a run that took this long. */
  savedMs?: number;
}

/** The hooks that an event fires, in order. `listFiles` is called only for a hook that needs files. */
export function selectHooks(
  hooks: readonly ConfiguredHook[],
  event: HookEvent,
  listFiles: (hook: ConfiguredHook) => FileSet,
): Selection[] {
  let parsed: ParsedCommands | undefined;
  const selections: Selection[] = [];
  for (const hook of hooks) {
    if (!isSubscribed(hook, event)) continue;
    if (hook.tool && !hook.tool.some((selector) => event.tool && matchesTool(selector, event.tool))) continue;
    let remark: string | undefined;
    if (hook.command) {
      if (event.tool?.command === undefined) continue;
      parsed ??= parseCommands(event.tool.command);
      const commands = parsed;
      if (!hook.command.some((pattern) => matchesCommand(pattern, commands, hook.except))) {
        if (!parsed.problem || !isGuard(hook)) continue;
        remark = parsed.problem;
      }
    }
    try {
      const reached = isFileGuard(hook) && event.tool?.class === 'shell' ? listFiles(hook) : undefined;
      const files = selectFiles(hook, event, reached ? () => reached : listFiles);
      if (reached) remark = files ? `The command would reach ${files.files[0]}.` : reached.problem;
      if (files || reached?.problem) selections.push({ hook, files: [], deleted: [], targets: [], ...files, remark });
    } catch (error) {
      if (!(error instanceof SlowGlobError)) throw error;
      const why = isGuard(hook)
        ? { remark: `Its ${error.message}, so the files could not be checked.` }
        : { problem: `its ${error.message}` };
      selections.push({ hook, files: [], deleted: [], targets: [], ...why });
    }
  }
  return applyTextFilters(selections, event);
}

export function isSubscribed(hook: ConfiguredHook, { provider, event, native, tool }: HookEvent): boolean {
  const nativeName = `${provider}:${native}`;
  return hook.on.some((name) => {
    if (name === event || name === nativeName) return true;
    const shorthand = shorthands.get(name);
    if (!tool || !shorthand?.events.includes(event as AgentEventName)) return false;
    return listCoveredClasses(hook, shorthand).includes(tool.class);
  });
}

/** The classes of tool that a shorthand means for a hook. A file can also be read by a search, and touched by a shell. */
export function listCoveredClasses(hook: ConfiguredHook, shorthand: Shorthand): ToolClass[] {
  if (!isFileGuard(hook) || !shorthand.events.includes('pre-tool')) return [shorthand.class];
  return shorthand.class === 'read' ? ['read', 'search', 'shell'] : [shorthand.class, 'shell'];
}

export function isFileGuard({ deny, ask, files }: ConfiguredHook): boolean {
  return (deny ?? ask) !== undefined && files !== undefined;
}

/** Whether its command or prompt has `{files}`, or it is a built-in check. */
export function takesFiles(hook: ConfiguredHook): boolean {
  if (hook.check !== undefined) return true;
  return (hook.run ?? hook.prompt) !== undefined && listPlaceholders(hook).includes('files');
}

/** Applies a hook's file filters. Undefined when it needs files and is left with none. */
export function selectFiles(
  hook: ConfiguredHook,
  event: HookEvent,
  listFiles: (hook: ConfiguredHook) => FileSet,
): Pick<Selection, 'files' | 'deleted' | 'misnamed' | 'targets'> | undefined {
  // A built-in guard finds its own files, and asks the filters about each.
  if (hook.guard) return { files: [], deleted: [], targets: [] };
  const passesFiles = takesFiles(hook);
  const needsFiles = passesFiles || (hook.files ?? hook.exclude ?? hook.types ?? hook.dir) !== undefined;
  const readsEvent = hook.module !== undefined || (hook.run !== undefined && !isGitEvent(event.event));
  const all: FileSet = needsFiles || readsEvent ? listFiles(hook) : { files: [], deleted: [] };
  const present = [...all.files, ...(all.unreachable ?? []).filter((path) => isMisdecoded(event.root, path))];
  const sorted = sortMatchingFiles(hook, keepMatching(hook, present, event), all, event);
  const { handed: files = [], withheld = [], misnamed: unnamed = [] } = sorted;
  const deleted = passesFiles ? [] : [...keepMatching(hook, all.deleted, event), ...withheld, ...unnamed];
  const misnamed = passesFiles || hook.module !== undefined ? unnamed.filter((path) => isInDir(hook, path)) : [];
  if (needsFiles && files.length + deleted.length + misnamed.length === 0) return undefined;
  const targets = listTargets(hook, files, deleted, event.root);
  return targets.length + misnamed.length > 0 ? { files, deleted, misnamed, targets } : undefined;
}

function keepMatching(hook: ConfiguredHook, paths: readonly string[], { event, root }: HookEvent): string[] {
  const { types } = hook;
  const named = filterFiles(hook, paths, root);
  // A pushed file that the worktree lacks shows its type later, in the scratch checkout.
  const isUndecided = (path: string): boolean =>
    event === 'pre-push' && judgesPushedCommit(hook) && !pathExists(locateOnDisk(root, path));
  return types ? named.filter((path) => isUndecided(path) || matchesTypes(types, path, root)) : named;
}

function isInDir({ dir }: ConfiguredHook, path: string): boolean {
  return !dir || groupByDirectory(dir, [path]).size > 0;
}

function listTargets({ dir, fix }: ConfiguredHook, files: string[], deleted: string[], root: string): Target[] {
  if (!dir) return [{ directory: '.', files }];
  const groups = groupByDirectory(dir, files);
  const isLinked = createLinkTest(root);
  // A symlink may stand where a directory was deleted, and would lead a fixer out of the repository.
  const others = [...groupByDirectory(dir, deleted).keys()].filter((directory) => !(fix && isLinked(directory)));
  const directories = new Set([...groups.keys(), ...others]);
  return [...directories].sort().map((directory) => ({ directory, files: groups.get(directory) ?? [] }));
}

function applyTextFilters(selections: Selection[], event: HookEvent): Selection[] {
  const results = matchTexts(
    selections.flatMap(({ hook }) => (hook.match ? [hook.match] : [])),
    event,
  ).values();
  return selections.flatMap((selection) => {
    const matched = selection.hook.match ? results.next().value : true;
    if (matched !== undefined) return matched ? selection : [];
    return isGuard(selection.hook)
      ? { ...selection, remark: 'Its "match" expression ran past the limit of 2 s, so the text could not be checked.' }
      : { ...selection, problem: 'its "match" expression ran out of time' };
  });
}

/** A guard is a `deny` or `ask` hook, or a built-in one. It also fires on input that is too large to check, where other hooks do not. */
export function isGuard({ deny, ask, guard }: ConfiguredHook): boolean {
  return (deny ?? ask ?? guard) !== undefined;
}

export function isBackgroundHook(hook: ConfiguredHook): boolean {
  return hook.async === true || hook.agent !== undefined;
}
