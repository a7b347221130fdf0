import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommands } from '../../../src/shell/parse-commands.ts';
import { isDenied, quote } from './guard.ts';

const options = { seed: 7, numRuns: 500 };

const spell = (word) =>
  fc.constantFrom(word, quote(word), `"${word}"`, `$'${word}'`, `\\${word}`, `${word[0]}''${word.slice(1)}`);

const command = fc
  .constantFrom('rm -rf x', '/bin/rm x -f -R', 'git -C x push -uf')
  .chain((text) => fc.tuple(fc.constantFrom('', 'sudo -u a', 'env A=1', 'timeout 5'), ...text.split(' ').map(spell)))
  .map((words) => words.join(' '));

const layer = fc.constantFrom(
  (script) => `a && ${script}`,
  (script) => `( ${script}\n)`,
  (script) => `if a; then ${script}\nfi`,
  (script) => `echo "$( ${script}\n)"`,
  (script) => `bash -lc ${quote(script)}`,
  (script) => `eval ${quote(script)}`,
  (script) => `sh <<< ${quote(script)}`,
  (script) => `echo ${quote(script)} | sh`,
  (script) => `find . -exec sh -c ${quote(script)} \\;`,
  (script) => `cat <<'END${script.length}' | bash\n${script}\nEND${script.length}`,
);

const denied = fc
  .tuple(command, fc.array(layer, { maxLength: 5 }))
  .map(([inner, layers]) => layers.reduce((script, wrap) => wrap(script), inner));

test('a denied command stays denied however it is quoted and wrapped', async () => {
  await fc.assert(fc.property(denied, isDenied), options);
});

test('the same text as data is allowed', async () => {
  const asData = fc.constantFrom(
    (text) => `echo ${quote(text)}`,
    (text) => `git commit -m ${quote(text)}`,
    (text) => `cat <<'DATA'\n${text}\nDATA`,
    (text) => text.replace(/^/gm, '# '),
  );
  await fc.assert(
    fc.property(denied, asData, (script, wrap) => !isDenied(wrap(script))),
    options,
  );
});

test('no text after a denied line hides it or makes the parser fail', async () => {
  const syntax = fc.constantFrom(
    ...'$( ( ) (( ` \' " \\ ${ { } [[ ]] << <<< | & ; \n if case in eval sh -c'.split(' '),
  );
  const noise = fc.string({
    unit: fc.oneof(syntax, fc.constant(' '), fc.string({ unit: 'binary', maxLength: 2 })),
    size: 'medium',
  });
  await fc.assert(
    fc.property(noise, (text) => {
      expect(parseCommands(text).problem).toBeUndefined();
      expect(isDenied(`rm -rf x\n${text}`)).toBe(true);
    }),
    { ...options, numRuns: 2000 },
  );
});
