import type { ToolClass } from './event.ts';

export const gitEvents = [
  'applypatch-msg',
  'pre-applypatch',
  'post-applypatch',
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'pre-push',
  'post-rewrite',
  'pre-auto-gc',
  'reference-transaction',
  'post-index-change',
  'sendemail-validate',
  'p4-changelist',
  'p4-prepare-changelist',
  'p4-post-changelist',
  'p4-pre-submit',
] as const;

export const agentEvents = [
  'session-start',
  'session-end',
  'prompt',
  'pre-tool',
  'post-tool',
  'tool-error',
  'permission',
  'stop',
  'subagent-start',
  'subagent-stop',
  'pre-compact',
  'post-compact',
  'notification',
] as const;

export type GitEventName = (typeof gitEvents)[number];
export type AgentEventName = (typeof agentEvents)[number];

export const toolEvents: readonly AgentEventName[] = ['pre-tool', 'post-tool', 'tool-error', 'permission'];
export const toolClasses: readonly ToolClass[] = ['shell', 'read', 'edit', 'search', 'fetch', 'agent', 'mcp'];

/** An event name such as `pre-shell`, which stands for tool events narrowed to one class of tool. */
export interface Shorthand {
  events: readonly AgentEventName[];
  class: ToolClass;
}

export const shorthands: ReadonlyMap<string, Shorthand> = new Map<string, Shorthand>([
  ['pre-shell', { events: ['pre-tool'], class: 'shell' }],
  // Both events, since providers disagree on whether a non-zero exit is a tool error. The command ran either way.
  ['post-shell', { events: ['post-tool', 'tool-error'], class: 'shell' }],
  ['pre-read', { events: ['pre-tool'], class: 'read' }],
  ['pre-edit', { events: ['pre-tool'], class: 'edit' }],
  ['post-edit', { events: ['post-tool'], class: 'edit' }],
]);

export const commonEventNames: readonly string[] = [...gitEvents, ...agentEvents, ...shorthands.keys()];

export function isGitEvent(name: string): name is GitEventName {
  return (gitEvents as readonly string[]).includes(name);
}

/** The tool has not run yet, so a hook can still stop it. */
export function isBeforeTool(name: string | undefined): boolean {
  return name === 'pre-tool' || name === 'permission';
}

export function isAfterTool(name: string | undefined): boolean {
  return name === 'post-tool' || name === 'tool-error';
}

export function isStop(name: string | undefined): boolean {
  return name === 'stop' || name === 'subagent-stop';
}
