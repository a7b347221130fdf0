// The types that the package exports, for `module` hooks.
import type { HookEvent } from './event.ts';
import type { Verdict } from './verdict.ts';

export type { HookEvent, McpCall, SessionReference, Tool, ToolClass } from './event.ts';
export type { Decision, Verdict } from './verdict.ts';

/** The default export of a `module` hook. Returning nothing is no opinion. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must be a Hook too
export type Hook = (event: HookEvent) => Verdict | void | Promise<Verdict | void>;
