import { expect, test } from 'vitest';
import { parseConfig } from '../support/config.ts';

const hook = (...lines) => `hooks:\n  check:\n${lines.map((line) => `    ${line}\n`).join('')}`;

/** Each problem as `<line>: <message>`. */
function listProblems(text) {
  try {
    parseConfig(text);
    return [];
  } catch (error) {
    return error.message.split('\n').map((line) => line.replace(/^.*?agenthooks\.yaml:/, ''));
  }
}

test.each([
  ['- a\n', /^1: expected indented "key: value" lines, found a list/],
  ['hook: {}\n', /^1: hook: unknown key "hook". Did you mean "hooks"/],
  ['mcp: true\nbanana: 1\n', /^2: banana: .*The keys here are: providers, /],
  ['mcp: yes please\n', /^1: mcp: expected true or false, found "yes please"/],
  ['concurrency: 1.5\n', /^1: concurrency: expected a whole number/],
  ['providers: [claude, gemeni]\n', /^1: providers: .*Did you mean "gemini"/],
  ['hooks:\n  a,b: {on: stop, run: x}\n', /^2: .*a hook name cannot/],
  ['agents:\n  mine: {command: x, args: [a]}\n', /^2: .*Did you mean "fixedArgs"/],
  [hook('on: stop', 'run: x', 'after: check'), /^5: hooks.check.after: this order is a cycle: check after check\./],
  [`${hook('on: stop', 'run: x', 'waitFor:', '  - biuld')}  build: {on: stop, run: x}\n`, /^6: .*Did you mean "build"/],
  [
    `${hook('on: stop', 'run: x', 'after: job')}  job: {on: stop, run: x, async: true}\n`,
    /^5: .*runs in the background/,
  ],
  [hook('on: stop', 'run: x', 'branch: !main'), /^5: .*leading "!" as a tag/],
  [hook('on: stop', 'run: x', 'branch: main,dev'), /^5: .*Write several as a list/],
  [hook('on: stop', 'run: x', 'skip: [merges]'), /^5: hooks.check.skip: expected .*merge, rebase, ci/],
  [hook('on: stop', 'run: x', 'types: pyhton'), /^5: hooks.check.types: expected one of text, binary/],
  [hook('on: stop', 'run: x', 'by: person'), /^5: .*needs a git event/],
  [hook('on: stop', 'run: x', 'interactive: true'), /^5: .*on a git event only/],
  [hook('on: stop', 'run: x', 'if: grep x {files}'), /^5: .*takes no \{files\}/],
  [hook('on: stop', 'run: x', "if: sh -c 'test {branch}'"), /^5: hooks.check.if: a second shell/],
  [hook('on: pre-shell', 'deny: x', 'except: ls'), /^5: .*needs "command"/],
  [hook('on: Stop', 'run: x'), /^3: hooks.check.on: .*Did you mean "stop"/],
  [hook('on: whenever', 'run: x'), /^3: .*Use a git hook's name/],
  [hook('on: []', 'run: x'), /^3: .*the list must not be empty/],
  [hook('on: stop', 'run: " "'), /^4: hooks.check.run: must not be empty/],
  [hook('on: stop', 'run: !foo bar'), /^4: .*leading "!" as a tag/],
  [hook('on: stop', 'run: x', 'glob: a'), /^5: .*Did you mean "files"/],
  [hook('on: stop', 'run: x', 'timeout: 0'), /^5: .*a duration above zero/],
  [hook('on: stop', 'run: x', 'onError: blok'), /^5: .*one of allow, block.*Did you mean "block"/],
  [hook('on: stop', 'run: x', 'env:', '  A-B: x'), /^6: hooks.check.env.A-B: is not a variable name/],
  [hook('on: stop', 'module: hook.py'), /^4: .*a .ts or .mjs file/],
  [hook('on: stop', 'deny: x', 'fix: true'), /^5: .*applies to "run" and "module" only/],
  [hook('on: stop', 'deny: x', 'output: json'), /^5: .*applies to "run" only/],
  [hook('on: stop', 'context: x', 'async: true'), /^5: .*a background hook gives none/],
  [hook('on: stop', 'run: x', 'cache: true'), /^5: .*needs "files"/],
  [hook('on: stop', 'run: x', 'tool: edit'), /^5: .*can never match on stop/],
  [hook('on: pre-edit', 'deny: x', 'command: rm'), /^5: .*can never match on pre-edit/],
  [hook('on: pre-commit', 'deny: x', 'match: KEY'), /^5: .*can never match on pre-commit/],
  [hook('on: stop', 'agent: codex', 'prompt: x', 'async: false'), /^6: .*always runs in the background/],
  [hook('on: stop', 'agent: codex', 'prompt: x', 'output: json'), /^6: .*a file for its answer/],
])('%j is refused with its line and cause', (text, problem) => {
  expect(listProblems(text)).toEqual([expect.stringMatching(problem)]);
});

test('every problem is reported at once, in the order of the file', () => {
  const text = `${hook('timeout: soon', 'on: stpo', 'run: x')}mcp: 1\n`;
  expect(listProblems(text).map((problem) => Number.parseInt(problem, 10))).toEqual([3, 4, 6]);
});

test('of several syntax errors only the first is reported', () => {
  expect(listProblems('hooks:\n\ta: {\n\tb: [\n')).toEqual([expect.stringMatching(/^2: /)]);
});

test('a cycle is named at each of its lines', () => {
  expect(listProblems('hooks:\n  a: {on: stop, run: x, after: b}\n  b: {on: stop, run: x, waitFor: a}\n')).toEqual([
    '2: hooks.a.after: this order is a cycle: a after b after a.',
    '3: hooks.b.waitFor: this order is a cycle: b after a after b.',
  ]);
});
