import { basename, dirname, join } from 'node:path';
import { findPlaceholders } from '../../../config/placeholders.ts';
import { gitEvents, isGitEvent } from '../../../protocol/event-names.ts';
import type { Project } from '../detect/project.ts';
import { assertValid } from '../draft/draft.ts';
import { convertLintStagedCall } from './lint-staged/tasks.ts';
import { callsLintStaged, describeFixing, nameCommand, stagesFiles, usesTerminal } from './shared/commands.ts';
import { type Conversion, type ConvertedHook, carryOver, describeReason, onEvent } from './shared/conversion.ts';
import { arrange, type Group } from './shared/order.ts';

interface Script {
  project: Project;
  event: string;
}

const sourceHusky = /(?:\.|source) [^;&|\n]*\/husky\.sh["']?/;
const preamble = new RegExp(String.raw`^#!.*\n|^${sourceHusky.source}[ \t]*$`, 'gm');
const ownDirectory = /\$\(dirname (?:-- )?"?\$0"?\)/g;
const controlFlow =
  /^\s*(if|for|while|until|case|cd|exit|exec|export|unset|source|trap|set|\.)\s|^\s*\w+=|[\\{(|&]$|<<|\$\?/;
// What husky does before each script. Any teammate may have an init.sh, whether or not the person who converts does.
const prelude = `init=\${XDG_CONFIG_HOME:-~/.config}/husky/init.sh
[ ! -f "$init" ] || { . "$init"; PATH=$PWD/node_modules/.bin:$AGENTHOOKS_ROOT/node_modules/.bin:$PATH; }
`;

/** husky's scripts, each named after its event, or else the config of husky 4, which later versions ignore. */
export function findHuskyFiles(project: Project): string[] {
  const manifest = project.manifests.get('.');
  const named = /\bhusky(?: +install)? +(?!install\b)([\w./-]+)/.exec(manifest?.scripts?.prepare ?? '')?.[1];
  const nested = project.files.flatMap((file) => /^(.+\/\.husky)\/[^/]+$/.exec(file)?.[1] ?? []);
  const directory = [named, '.husky', ...nested].find((each) => each && project.has(each));
  const scripts = directory ? gitEvents.map((event) => join(directory, event)).filter((file) => project.has(file)) : [];
  if (scripts.length > 0) return scripts;
  const old = project.files.filter((file) => /^(\.huskyrc|husky\.config\.)/.test(file));
  return [...old, ...(manifest?.husky ? ['package.json'] : [])].filter((file) => project.has(file));
}

export function convertHusky(project: Project): Conversion | undefined {
  const sources = findHuskyFiles(project);
  const conversion: Conversion = { tool: 'husky', hooks: [], leftovers: [] };
  for (const source of sources) {
    const isCarried = carryOver(conversion, source, () => {
      if (!isGitEvent(basename(source))) throw new Error('it is in the format of husky 4');
      return convertScript({ project, event: basename(source) }, readScript(project, source));
    });
    if (isCarried) project.edits.edit(project.path(source), () => undefined);
  }
  return sources.length > 0 ? conversion : undefined;
}

/** A script's lines, without husky's own. Throws if they would not do the same as a hook's command. */
function readScript(project: Project, source: string): string[] {
  const script = project.read(source);
  if (/^#!(?!.*[/ ]sh\b)/.test(script) && !/^#!.*bash/.test(script)) throw new Error('it is not a shell script');
  const body = script
    .replace(preamble, '')
    // Under a condition it must leave a command behind. Kept, it would start the script again by its old name.
    .replace(new RegExp(sourceHusky, 'g'), ':')
    .replace(ownDirectory, (call) => (/^[\w./-]+$/.test(source) ? `./${dirname(source)}` : call));
  if (/\$\{?0|BASH_SOURCE/.test(body)) throw new Error('it uses its own path');
  if (/^#!.*bash/.test(script) && /\[\[|<<<|<\(|=\(|pipefail|\bfunction /.test(body)) throw new Error('it needs bash');
  if (findPlaceholders(body).length > 0) throw new Error('it holds braces that would become a placeholder');
  return body
    .split('\n')
    .filter((line, index, lines) => line.trim() !== 'set -e' || lines.slice(0, index).some(isCode));
}

/** Converts a script into one hook, because each line may count on the one before. Only lint-staged's tasks split it. */
function convertScript(script: Script, lines: readonly string[]): ConvertedHook[] {
  if (!callsLintStaged(script.project, lines.join('\n'))) return wrapLines(script, 'whole', lines);
  try {
    return arrange(splitAtLintStaged(script, lines));
  } catch (error) {
    return wrapLines(script, 'whole', lines).map((hook) => ({ ...hook, lintStagedObstacle: describeReason(error) }));
  }
}

function splitAtLintStaged(script: Script, lines: readonly string[]): Group {
  const { project, event } = script;
  const isCall = (line: string): boolean => callsLintStaged(project, line);
  // Under `sh -e`, a failure before an `&&` ends the script only on its last line.
  const last = lines.findLastIndex(isCode);
  const steps = lines.flatMap((line, index) => (isCall(line) && index === last ? line.split(/ *&& */) : line));
  const at = steps.findIndex(isCall);
  const before = steps.slice(0, at);
  const isEntangled =
    steps.findLastIndex(isCall) !== at ||
    steps.some((step) => isCode(step) && controlFlow.test(step)) ||
    before.some((step) => isCode(step) && step.includes('&&')) ||
    stagesFiles(project, before.join('\n'));
  if (isEntangled) throw new Error('its call depends on the rest of the script');
  const tasks = convertLintStagedCall(project, { event, id: `husky ${event}`, command: steps[at] ?? '', prelude });
  const after = steps.slice(at + 1);
  return {
    mode: 'piped',
    steps: [...wrapLines(script, 'before', before), tasks, ...wrapLines(script, 'after', after)],
  };
}

function wrapLines({ project, event }: Script, part: string, lines: readonly string[]): ConvertedHook[] {
  const [first, second] = lines.filter(isCode);
  if (first === undefined) return [];
  const isOneCommand = second === undefined && !first.includes(';');
  // husky runs its scripts with `sh -e`.
  const run = isOneCommand ? first.trim() : `set -e\n${lines.join('\n').trim()}\n`;
  const hook = {
    id: `husky ${event} ${part}`,
    name: isOneCommand && !controlFlow.test(first) ? nameCommand(first) : `${event}-script`,
    ...onEvent(event),
    run: prelude + run,
    ...(event === 'pre-commit' && describeFixing(project, run)),
    // A push's script reads the refs from stdin, which `interactive` would replace. It can still open /dev/tty.
    interactive: (usesTerminal(project, run) && !/^(pre-push|post-rewrite)$/.test(event)) || undefined,
    verbose: true,
  };
  assertValid(hook);
  return [hook];
}

function isCode(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}
