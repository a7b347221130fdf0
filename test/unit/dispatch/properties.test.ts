import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { toCodeBlock } from '../../../src/dispatch/prompt/resolve-prompt.ts';
import { dispatch } from '../../../src/providers/codex/dispatch.ts';
import { escapeMentions } from '../../../src/providers/gemini/mentions.ts';

const options = { seed: 1, numRuns: 200 };
const awkward = fc.string({ unit: fc.constantFrom(...'`"\'\\\n\t\x7f .=,{}[]é😀a') });

test('no text can close the fence around it', async () => {
  const property = fc.property(awkward, (text) => {
    const [marks, ...rest] = toCodeBlock(text).split('\n');
    expect([rest.at(-1), text.includes(marks), rest.join('\n').startsWith(text)]).toEqual([marks, false, true]);
  });
  await fc.assert(property, options);
});

test('any root reaches Codex as that very path', async () => {
  const property = fc.property(awkward, fc.boolean(), (name, readOnly) => {
    const roots = [`/${name}`];
    const { args } = dispatch.buildCommand({
      prompt: 'x',
      directory: '/',
      scratch: '/',
      readOnly,
      roots,
      addGuards: () => '{}',
    });
    const config = parse(args.filter((_, index) => args[index - 1] === '-c').join('\n'));
    const profile = config.permissions?.[config.default_permissions];
    expect(readOnly ? Object.keys(profile.filesystem) : config.sandbox_workspace_write.writable_roots).toEqual(roots);
  });
  await fc.assert(property, options);
});

test('Gemini finds no mention in escaped text, and the note says how to get the text back', async () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'@\\" a') }), (text) => {
    const escaped = escapeMentions(text);
    expect(escaped).not.toMatch(/(?<!\\)@/);
    expect(escaped.split('\n')[0].replaceAll('\\@', '@')).toBe(text);
  });
  await fc.assert(property, options);
});
