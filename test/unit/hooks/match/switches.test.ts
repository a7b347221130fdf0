import { expect, test, vi } from 'vitest';
import { dropSwitchedOff, markRunning } from '../../../../src/hooks/match/switches.ts';
import { compileHooks } from '../../support/config.ts';

const hooks = compileHooks({
  deny: { on: 'pre-shell', deny: 'No.' },
  ask: { on: 'pre-shell', ask: 'Sure?' },
  lint: { on: 'stop', run: 'lint' },
});
const lint = hooks[2];
const clone = { commonDirectory: '/repo/.git' };
const otherClone = { commonDirectory: '/other/.git' };

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

const listActive = (all = hooks, workspace = clone) => dropSwitchedOff(all, workspace).map(({ name }) => name);

test.each([
  [{}, ['deny', 'ask', 'lint']],
  [{ AGENTHOOKS: '0' }, []],
  [{ AGENTHOOKS: '1' }, ['deny', 'ask', 'lint']],
  [{ AGENTHOOKS_SKIP: 'lint' }, ['deny', 'ask']],
  [{ AGENTHOOKS_SKIP: ' deny , lint,' }, ['ask']],
  [{ AGENTHOOKS_SKIP: 'lin,*' }, ['deny', 'ask', 'lint']],
  [{ AGENTHOOKS_DISPATCH: 'read-only' }, ['deny', 'ask']],
])('%j leaves %j', (variables, expected) => {
  setVariables(variables);
  expect(listActive()).toEqual(expected);
});

test('a running hook is off for what it starts, in its own clone only', () => {
  setVariables(markRunning(lint, clone));
  expect([listActive(), listActive(hooks, otherClone)]).toEqual([
    ['deny', 'ask'],
    ['deny', 'ask', 'lint'],
  ]);
  setVariables(markRunning(hooks[0], clone));
  expect(listActive()).toEqual(['ask']);
});

test("a user's running hook is off in every clone, and a repository's of the same name is not", () => {
  const mine = { ...lint, layer: 'user' };
  setVariables(markRunning(mine, clone));
  expect(dropSwitchedOff([lint, mine], otherClone)).toEqual([lint]);
});
