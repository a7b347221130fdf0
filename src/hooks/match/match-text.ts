import type { HookEvent } from '../../protocol/event.ts';
import { listStrings } from '../../system/json.ts';
import { limit } from '../../system/limits.ts';
import { estimateMatchSteps } from './match-cost.ts';
import { finishesWithin } from './time-limit.ts';

// A tenth of a second at the very worst. Watching the clock takes a thread, which costs more than most searches.
const unwatchedSteps = 50_000_000;

/**
 * Tests each list of regular expressions against the prompt and every string in the tool's input. A list that runs
 * out of time gives undefined, so that one runaway pattern cannot hold the reply past the provider's timeout.
 */
export function matchTexts(patternLists: readonly (readonly string[])[], event: HookEvent): (boolean | undefined)[] {
  if (patternLists.length === 0) return [];
  const texts = listStrings([event.prompt, event.tool?.input]);
  const results: (boolean | undefined)[] = [];
  const testRemaining = (): void => {
    for (const patterns of patternLists.slice(results.length)) {
      const expressions = patterns.map((pattern) => new RegExp(pattern));
      results.push(expressions.some((expression) => texts.some((text) => expression.test(text))));
    }
  };
  const longest = texts.reduce((length, text) => Math.max(length, text.length), 0);
  const steps = patternLists.flat().reduce((sum, pattern) => sum + estimateMatchSteps(pattern, longest), 0);
  if (steps * texts.length <= unwatchedSteps) {
    testRemaining();
    return results;
  }
  while (results.length < patternLists.length) {
    const startedAt = results.length;
    // A list that shared the time with earlier ones gets a turn of its own.
    if (!finishesWithin(limit('matchMs', 2000), testRemaining) && results.length === startedAt) results.push(undefined);
  }
  return results;
}
