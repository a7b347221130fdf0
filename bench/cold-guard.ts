import { createCall } from './agent-call.ts';
import type { Subject } from './measure.ts';
import { createScratch } from './scratch.ts';

/** The unit that other targets are stated in: one new process that denies a command, and records that it did. */
export function createColdGuard(ruleCount = 20, sharedKeys: object = {}): Subject {
  const rules = Array.from({ length: ruleCount - 1 }, (_, index) => [
    `rule-${index}`,
    { ...createFilter(index), ...sharedKeys, deny: 'Not here.' },
  ]);
  const decisive = {
    on: 'pre-shell',
    command: 'git push --force|-f',
    ...sharedKeys,
    deny: 'Push a new commit instead.',
  };
  const scratch = createScratch({ providers: ['claude'], hooks: { ...Object.fromEntries(rules), decisive } });
  const tool = { tool_name: 'Bash', tool_input: { command: 'npm test && git push origin main --force' } };
  return { ...createCall(scratch, 'PreToolUse', tool), expect: '"deny"' };
}

/** A mix in which every rule applies to the call, and a quarter are about the very program that it runs. */
function createFilter(index: number): object {
  if (index % 4 === 0) return { on: 'pre-shell', command: `git subcommand${index} --hard|-x` };
  if (index % 4 === 1) return { on: 'pre-shell', command: `tool${index} delete --all` };
  if (index % 4 === 2) return { on: 'pre-tool', match: `secret${index}_[A-Z0-9]{16}` };
  return { on: 'pre-tool', files: `private${index}/**` };
}
