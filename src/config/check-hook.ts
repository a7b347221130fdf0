import { isGitEvent, toolEvents } from '../protocol/event-names.ts';
import { dispatchActionKeys } from './agents.ts';
import { actionKeys, actionsOf, type HookSettings } from './config.ts';
import { findPlaceholders, isInsideShellCode } from './placeholders.ts';
import { isReview, reviewKeys } from './reviews.ts';

export interface HookProblem {
  key?: keyof HookSettings;
  message: string;
}

const fileEvents = [...toolEvents, 'pre-read', 'pre-edit', 'post-edit', 'stop', 'subagent-stop'];
const shellEvents = [...toolEvents, 'pre-shell', 'post-shell'];
const anyToolEvents = [...shellEvents, 'pre-read', 'pre-edit', 'post-edit'];
const hasFiles = (event: string): boolean => isGitEvent(event) || fileEvents.includes(event);

// The events on which a hook judges the files on disk. On any other it judges a message, a prompt or a tool call.
const cacheableEvents = [
  'pre-commit',
  'pre-merge-commit',
  'pre-applypatch',
  'pre-push',
  'pre-rebase',
  'post-commit',
  'post-merge',
  'post-applypatch',
  'post-checkout',
  'post-rewrite',
  'post-edit',
  'stop',
  'subagent-stop',
];

// For each filter: which events can satisfy it, and how to say so. A hook with none of them would silently never run.
const filterNeeds: [keyof HookSettings, (event: string) => boolean, string][] = [
  ['files', hasFiles, 'has files, such as pre-commit, post-edit, pre-read or stop'],
  ['exclude', hasFiles, 'has files, such as pre-commit, post-edit, pre-read or stop'],
  ['types', hasFiles, 'has files, such as pre-commit, post-edit or stop'],
  ['dir', hasFiles, 'has files, such as pre-commit, post-edit or stop'],
  ['run', hasFiles, 'has files, such as pre-commit, post-edit or stop'],
  ['command', (event) => shellEvents.includes(event), 'has a shell command, such as pre-shell'],
  ['tool', (event) => anyToolEvents.includes(event), 'has a tool, such as pre-tool'],
  ['match', (event) => event === 'prompt' || anyToolEvents.includes(event), 'has a prompt or a tool'],
];

/** What is wrong with a whole hook, after the local file has been merged over it. */
export function checkHook(hook: HookSettings): HookProblem[] {
  if (hook.skip) return [];
  return [...checkEvents(hook), ...checkAction(hook), ...checkConditions(hook)];
}

/**
 * A warning for each event on which the hook can never match. It is valid if another event can, but likely a mistake.
 */
export function listUnmatchableEvents(hook: HookSettings): HookProblem[] {
  if (hook.guard) return [];
  return (hook.on ?? []).flatMap((event) => listUnmetNeeds(hook, [event]).slice(0, 1));
}

function listUnmetNeeds(hook: HookSettings, on: readonly string[]): HookProblem[] {
  const takesFiles = findPlaceholders(hook.run ?? '').some(({ name }) => name === 'files');
  return filterNeeds
    .filter(([key]) => (key === 'run' ? takesFiles : hook[key] !== undefined))
    .filter(([, fits]) => !on.some((event) => event.includes(':') || fits(event)))
    .map(([key, , need]) => ({
      key,
      message: `${key === 'run' ? '{files} ' : ''}can never match on ${on.join(', ')}. It needs an event that ${need}.`,
    }));
}

function checkEvents(hook: HookSettings): HookProblem[] {
  const { on } = hook;
  if (!on) return [{ message: 'needs "on", such as "on: pre-commit".' }];
  const fileKey = (['files', 'exclude', 'types', 'dir'] as const).find((key) => hook[key]);
  if (hook.command && fileKey && !hook.guard)
    return [{ key: fileKey, message: 'can never match beside "command", since a shell call names no files.' }];
  return listUnmetNeeds(hook, on);
}

function checkAction(hook: HookSettings): HookProblem[] {
  const [action, second] = actionsOf(hook);
  if (!action)
    return [
      {
        message: `needs an action, one of: ${actionKeys.filter((key) => key !== 'guard' && key !== 'check').join(', ')}.`,
      },
    ];
  if (second)
    return [{ key: second, message: `a hook takes one action, and this one has "${action}" too. Split it in two.` }];
  if (hook.dir && (action === 'guard' || action === 'check'))
    return [{ key: 'dir', message: `does not apply to a built-in ${action}. Use "files".` }];
  if (hook.output && action !== 'run') return [{ key: 'output', message: 'applies to "run" only.' }];
  if (hook.stage && !hook.fix) return [{ key: 'stage', message: 'needs "fix: true".' }];
  if (hook.fix && action !== 'run' && action !== 'module' && action !== 'check')
    return [{ key: 'fix', message: 'applies to "run" and "module" only.' }];
  if (hook.async && (action === 'deny' || action === 'ask' || action === 'context' || action === 'guard'))
    return [{ key: 'async', message: `"${action}" is an answer, and a background hook gives none.` }];
  const dispatchProblem = findDispatchProblem(hook);
  if (dispatchProblem) return [dispatchProblem];
  const cacheProblem = hook.cache && !hook.builtinTool && findCacheProblem(hook);
  if (cacheProblem) return [{ key: 'cache', message: cacheProblem }];
  return checkScript('run', hook.run);
}

function checkConditions(hook: HookSettings): HookProblem[] {
  const isOnGit = hook.on?.some(isGitEvent) ?? true;
  if (hook.except && !hook.command)
    return [{ key: 'except', message: 'needs "command". For every command, write command: "*".' }];
  if (hook.types && hook.guard) return [{ key: 'types', message: 'does not apply to a built-in guard. Use "files".' }];
  if (hook.by === 'person' && !isOnGit)
    return [{ key: 'by', message: "can never match on an agent's events. It needs a git event, such as pre-commit." }];
  if (hook.interactive && (!isOnGit || hook.run === undefined))
    return [{ key: 'interactive', message: 'applies to "run" on a git event only.' }];
  const rival =
    hook.interactive && (hook.output === 'json' ? 'output' : (['async', 'cache'] as const).find((key) => hook[key]));
  if (rival) return [{ key: 'interactive', message: `"interactive" and "${rival}" exclude each other. Keep one.` }];
  if (findPlaceholders(hook.if ?? '').some(({ name }) => name === 'files'))
    return [{ key: 'if', message: 'takes no {files}. To choose files, use "files" or "types".' }];
  return checkScript('if', hook.if);
}

function checkScript(key: 'run' | 'if', script = ''): HookProblem[] {
  const exposed = findPlaceholders(script).find((placeholder) => isInsideShellCode(script, placeholder));
  if (!exposed) return [];
  const shown = `{${exposed.name}}`;
  return [
    {
      key,
      message: `a second shell would run ${shown} as code. Pass it as an argument: sh -c 'tool "$@"' sh ${shown}`,
    },
  ];
}

function findDispatchProblem(hook: HookSettings): HookProblem | undefined {
  const reviewKey = reviewKeys.find((key) => hook[key] !== undefined);
  if (reviewKey && !isReview(hook))
    return {
      key: reviewKey,
      message: 'applies to a review only: a read-only "agent" with no "output" or "resultFile".',
    };
  if (hook.agent === undefined) {
    const key = dispatchActionKeys.find((each) => hook[each] !== undefined);
    return key && { key, message: 'applies to "agent" only.' };
  }
  if (hook.prompt === undefined)
    return { key: 'agent', message: 'needs "prompt", which says what the agent is to do.' };
  if (hook.async === false) return { key: 'async', message: 'an agent always runs in the background.' };
  if (hook.sandbox && hook.container !== undefined)
    return { key: 'container', message: '"sandbox" and "container" exclude each other. Keep one.' };
  return undefined;
}

/** Why an earlier pass could not stand in for a run of this hook, if that is so. */
function findCacheProblem({ run, fix, files, on = [] }: HookSettings): string | undefined {
  if (run === undefined) return 'applies to "run" only.';
  if (fix) return 'applies to checks only, and this hook has "fix: true".';
  if (!files) return 'needs "files", to say what the result depends on. For every file, write files: "*".';
  const event = on.find((name) => !cacheableEvents.includes(name));
  return event && `a result on ${event} depends on more than files. Expected only: ${cacheableEvents.join(', ')}.`;
}
