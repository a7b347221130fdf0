import { expect, test } from 'vitest';
import { builtins } from '../../../src/builtins/table.ts';
import { readConcurrency } from '../../../src/config/config.ts';
import { mergeAgents, mergeLayers } from '../../../src/config/merge-layers.ts';
import { parseConfig } from '../support/config.ts';

const lint = { on: 'stop', run: 'lint', output: 'json', env: { A: '1', B: '1' } };
const review = { on: 'stop', agent: 'codex', prompt: 'Review.', model: 'big' };

function mergeLocal(shared, own) {
  const repository = parseConfig({ hooks: { hook: shared } });
  return mergeLayers({ repository, local: parseConfig({ hooks: { hook: own } }, repository) }, builtins).hooks;
}

test.each([
  ['adds a key', lint, { fix: true }, { ...lint, fix: true }],
  ['merges variables', lint, { env: { B: '2' } }, { ...lint, env: { A: '1', B: '2' } }],
  ['replaces an action with its output', lint, { deny: 'No.' }, { deny: 'No.', env: lint.env }],
  ['replaces an agent with its options', review, { run: 'lint' }, { run: 'lint' }],
  ['replaces a review with its limits', { ...review, severity: 'high', maxRuns: 5 }, { run: 'lint' }, { run: 'lint' }],
  ['keeps the options for another agent', review, { agent: 'claude' }, { ...review, agent: 'claude' }],
  ['switches a hook on', { ...lint, skip: true }, { skip: false }, { ...lint, skip: false }],
])('the local file %s', (_, shared, own, merged) => {
  expect(mergeLocal(shared, own)).toEqual([{ ...merged, on: ['stop'], name: 'hook', layer: 'local' }]);
});

test('the local file switches a hook off', () => {
  expect(mergeLocal(lint, { skip: true })).toEqual([]);
});

test('a local change is checked together with the hook that it changes', () => {
  expect(() => mergeLocal(lint, { command: 'rm' })).toThrow('can never match on stop');
});

test('a local change to a hook that this branch lacks runs nothing', () => {
  const local = parseConfig({ hooks: { lint: { fix: true } } }, parseConfig({ hooks: { lint } }));
  expect(mergeLayers({ repository: {}, local }, builtins).hooks).toEqual([]);
});

test("a changed hook keeps its place, and the user's come last and cannot be overridden", () => {
  const { hooks } = mergeLayers(
    {
      repository: parseConfig({ hooks: { a: lint, b: lint } }),
      local: parseConfig({ hooks: { c: lint, a: lint, mine: { skip: true } } }),
      user: parseConfig({ hooks: { mine: lint, b: lint } }),
    },
    builtins,
  );
  const names = hooks.map(({ layer, name }) => `${layer} ${name}`);
  expect(names).toEqual(['local a', 'repository b', 'local c', 'user mine', 'user b']);
});

test("agents merge key by key, and a user's hook sees only the user's", () => {
  const layers = {
    user: { agents: { mine: { command: 'user', model: 'user', budgetModel: 'user' } } },
    repository: { agents: { mine: { command: 'repository', model: 'repository' } } },
    local: { agents: { mine: { command: 'local' } } },
  };
  expect(mergeAgents(layers).mine).toEqual({ command: 'local', model: 'repository', budgetModel: 'user' });
  expect(mergeAgents(layers, 'user')).toEqual(layers.user.agents);
});

test.each([
  [{}, 4],
  [{ repository: { concurrency: 8 }, local: { concurrency: 2 } }, 2],
  [{ local: { concurrency: 2 }, user: { concurrency: 6 } }, 6],
])('the concurrency of %j is %d', (layers, expected) => {
  expect(readConcurrency(mergeLayers(layers, builtins))).toBe(expected);
});
