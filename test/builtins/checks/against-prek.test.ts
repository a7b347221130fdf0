// Each check and prek's own get a copy of the same generated files, in one run of each program.
import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/git.ts';
import { tools } from '../../support/tools.ts';
import { createChecked } from './support.ts';

const seed = 1;
const oneOf = fc.constantFrom;
const joined = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((parts) => parts.join(''));
const file = (extensions, content, mode = fc.constant(0o644)) =>
  fc.record({ extension: oneOf(...extensions), content, mode });

// A character stands for a byte. Among them are UTF-8's no-break space and BOM, and Latin-1.
const words = oneOf('a', 'b c', '\xC2\xA0', '\xEF\xBB\xBF', '\xE9', '\xA0', '\x85');
const text = joined(
  fc.oneof(words, oneOf(' ', '  ', '\t', '\f', '\v'), oneOf('\n', '\r\n'), oneOf('\n', '\r\n', '\r')),
  12,
);
const texts = fc.oneof(
  { weight: 9, arbitrary: file(['.txt', '.md', '.py', ''], text) },
  {
    weight: 1,
    arbitrary: file(
      ['.png', ''],
      text.map((each) => `\x89PNG\0${each}`),
    ),
  },
);

/** Lines with either ending, and with or without the last one. */
const document = (line, maxLength) =>
  fc
    .tuple(fc.array(line, { maxLength }), oneOf('\n', '\r\n'), fc.boolean())
    .map(([all, ending, ends]) => (all.join('\n') + (ends && all.length > 0 ? '\n' : '')).replaceAll('\n', ending));

// No `}` is put in, since prek stops reading after the first whole value.
const json = fc
  .tuple(
    fc.jsonValue({ maxDepth: 2 }),
    oneOf('\n', '\r\n'),
    fc.nat(),
    oneOf('', '', '', ',', ']', '"', '\xE9', '/**/', '\t', '0'),
  )
  .map(([value, ending, at, damage]) => {
    const whole = JSON.stringify({ value }, null, 1).replaceAll('\n', ending);
    return whole.slice(0, at % whole.length) + damage + whole.slice(at % whole.length);
  });
const yaml = oneOf(
  'a: 1',
  'b: [1, 2]',
  'c:\n  - d',
  'e: !Ref f',
  'g: |\n  h',
  '---',
  '# i',
  'j: &j 1\nk: *j',
  'u:\n  v: [\n  1, # ]\n  {w: "]"}\n]',
  'x: {\n"y": 1\n}',
  '1.1: a\n1.10: b',
  'l: "m',
  'n: [',
  'o: *p',
  'q: r: s',
  't: \xE9',
);
const toml = oneOf(
  'a = 1',
  'b = "c"',
  '[d]',
  '[[e]]',
  'f.g = [1,\n2]',
  '# h',
  'i = 1979-05-27',
  'j = k',
  'l = "m',
  'n = 01',
  'o = "\xE9"',
);
const conflicts = oneOf(
  'a',
  '\xE9',
  ' <<<<<<< b',
  '<<<<<<<< c',
  'Heading\n=======',
  '<<<<<<< HEAD\nd\n=======\ne\n>>>>>>> f',
);

const cases = {
  'trailing-whitespace': {
    ids: ['trailing-whitespace'],
    args: ['--markdown-linebreak-ext=md'],
    files: texts,
    fixes: true,
  },
  'end-of-file': { ids: ['end-of-file-fixer'], files: texts, fixes: true },
  'line-endings': { ids: ['mixed-line-ending'], files: texts, fixes: true },
  'merge-conflict': {
    ids: ['check-merge-conflict'],
    args: ['--assume-in-merge'],
    files: file(['.txt'], document(conflicts, 3)),
  },
  'valid-json': {
    ids: ['check-json'],
    files: file(['.json'], fc.oneof({ weight: 9, arbitrary: json }, oneOf('', '\n', '{"a":1,"a":2}', '\0'))),
  },
  'valid-yaml': { ids: ['check-yaml'], args: ['--multi'], files: file(['.yaml', '.yml'], document(yaml, 3)) },
  'valid-toml': { ids: ['check-toml'], files: file(['.toml'], document(toml, 3)) },
  shebangs: {
    ids: ['check-executables-have-shebangs', 'check-shebang-scripts-are-executable'],
    files: file(
      ['.sh', ''],
      document(oneOf('#!/bin/sh', '#! /bin/sh', '# a', ' #!/a', '\xE9'), 2),
      oneOf(0o644, 0o755),
    ),
  },
  'large-files': {
    ids: ['check-added-large-files'],
    given: [511_999, 512_000, 513_023, 513_024].map((size) => ({
      extension: '',
      content: '\0'.repeat(size),
      mode: 0o644,
    })),
  },
  'broken-symlinks': { ids: ['check-symlinks'], links: ['.', '../agenthooks.yaml', 'nowhere', 'f2', 'f4', '/'] },
};

test.skipIf(!tools.prek)('the checks leave the same bytes as prek, and refuse the same files', async () => {
  const names = Object.keys(cases);
  const hooks = Object.fromEntries(names.map((name) => [name, { files: `${name}/**` }]));
  const box = await createChecked({ use: names, hooks });
  const theirHooks = Object.entries(cases).flatMap(([name, { ids, args }]) =>
    ids.map((id) => ({ id, args, files: `^${name}/` })),
  );
  box.write('.pre-commit-config.yaml', JSON.stringify({ repos: [{ repo: 'builtin', hooks: theirHooks }] }));
  for (const [name, { files, fixes, given = [], links = [] }] of Object.entries(cases)) {
    box.write(`${name}/empty`, '');
    const sample = files ? await fc.sample(files, { seed, numRuns: fixes ? 400 : 60 }) : given;
    for (const [index, { extension, content, mode }] of sample.entries()) {
      box.write(`${name}/f${index}${extension}`, Buffer.from(content, 'latin1'));
      chmodSync(box.path(`${name}/f${index}${extension}`), mode);
    }
    for (const [index, target] of links.entries()) symlinkSync(target, box.path(`${name}/f${index}`));
  }
  await box.git('add', '-A');
  const before = snapshot(box.root);
  const twin = box.path('../twin');
  cpSync(box.root, twin, { recursive: true, verbatimSymlinks: true });

  const ours = await box.check(['--all-files']);
  const theirs = await box.run(tools.prek, ['run', '--all-files', '--color=never'], { cwd: twin, all: true });
  const [ourFiles, theirFiles] = [snapshot(box.root), snapshot(twin)];
  const paths = Object.keys(before);
  const differing = paths.filter((path) => ourFiles[path].content !== theirFiles[path].content);
  expect
    .soft(
      differing
        .slice(0, 20)
        .map((path) =>
          [path, ...[before, ourFiles, theirFiles].map((each) => JSON.stringify(each[path].content))].join(' '),
        ),
    )
    .toEqual([]);
  for (const [name, { fixes }] of Object.entries(cases)) {
    const describe = (found) =>
      [...new Set(found)].sort().map((path) => `${path} ${JSON.stringify(before[path]).slice(0, 200)}`);
    const named = new RegExp(`${name}/f\\d+(?:\\.\\w+)?`, 'g');
    const refused = describe(fixes ? ours[name].changed : ours[name].output.match(named));
    expect.soft(refused, name).toEqual(describe(theirs.all.match(named)));
    expect(refused.length, name).toBeGreaterThan(0);
    expect(refused.length, name).toBeLessThan(paths.filter((path) => path.startsWith(name)).length - 1);
  }
});
