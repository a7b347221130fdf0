import { toolEvents } from '../../protocol/event-names.ts';
import { wildcardSource } from '../../system/text.ts';
import type { Subscription } from '../contracts/setup.ts';
import type { Provider } from '../provider.ts';
import { renderToolPattern } from '../shared/tool-names.ts';

/**
 * An entry's matcher. Claude runs a committed entry and its local copy once, but Copilot runs both, and its tool calls
 * have no id to tell a repeat by. So the tools that are `committed` get a pattern that consumes no text: Claude
 * searches the name for a match, while Copilot needs all of the name matched. A key that only Copilot reads would not
 * last, since Claude drops unknown keys whenever it saves a permission.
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
