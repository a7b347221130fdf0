import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude } from '../../../../src/providers/claude/claude.ts';
import { renderMatcher } from '../../../../src/providers/claude/matcher.ts';

test("a local matcher gives Claude every wanted tool, and Copilot only those that the committed one doesn't", async () => {
  const names = ['Bash', 'PowerShell', 'Read', 'Edit', 'NotebookEdit', 'mcp__*', 'a.b'];
  const toolSet = fc.option(fc.subarray(names, { minLength: 1 }), { nil: undefined });
  const property = fc.property(toolSet, toolSet, fc.constantFrom(...names, 'Other'), (copied, own, name) => {
    const tools = copied && own && [...new Set([...copied, ...own])];
    const native = 'PreToolUse';
    const matcher = renderMatcher(claude, { native, tools }, [{ native, tools: copied }]);
    const called = name.replace('*', 'server__tool');
    const isWanted = tools?.includes(name) ?? true;
    if (isWanted) expect(called).toMatch(new RegExp(matcher));
    expect(new RegExp(`^(?:${matcher})$`).test(called)).toBe(isWanted && !(copied?.includes(name) ?? true));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
