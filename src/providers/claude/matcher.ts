import { toolEvents } from '../../protocol/event-names.ts';
import { wildcardSource } from '../../system/text.ts';
import type { Subscription } from '../contracts/setup.ts';
import type { Provider } from '../provider.ts';
import { renderToolPattern } from '../shared/tool-names.ts';

/**
 * Renders an entry's matcher. A local copy of a `committed` entry gets one that Claude matches and Copilot does not: a
 * pattern that consumes no text, since Claude searches a tool's name and Copilot must match all of it. Claude runs an
 * entry and its copy once, but Copilot would run both, and its tool calls have no id to tell a repeat by. A key that
 * only Copilot reads would not last, since Claude drops unknown keys whenever it saves a permission.
 */
export function renderMatcher(
  { events }: Provider,
  { native, tools }: Subscription,
  committed: readonly Subscription[] = [],
): string | undefined {
  const original = committed.find((each) => each.native === native);
  if (!original || !toolEvents.some((event) => event === events[native]?.event)) return tools && renderNames(tools);
  const { tools: copied } = original;
  if (!copied) return '^';
  const patterns = copied.map((name) => `${wildcardSource(name)}$`);
  if (!tools) return `^${patterns.map((pattern) => `(?!${pattern})`).join('')}.*|^`;
  const own = tools.filter((name) => !copied.includes(name));
  return [...(own.length > 0 ? [renderNames(own)] : []), ...patterns.map((pattern) => `^(?=${pattern})`)].join('|');
}

/** Claude matches plain names exactly, and anything else as an unanchored regular expression. */
function renderNames(tools: string[]): string {
  return tools.every((name) => /^\w+$/.test(name)) ? tools.join('|') : renderToolPattern(tools);
}
