// Real bash, git and file tools say what is right. Each command runs in a scratch directory, and names only files in it.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeScript } from '../../../src/shell/effects/analyze-script.ts';
import { findTouchedFiles } from '../../../src/shell/effects/touched-files.ts';
import { completeGitOption } from '../../../src/shell/syntax/git-options.ts';
import { createScratch } from './scratch.ts';

const run = (cwd, program, ...args) =>
  spawnSync(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, LC_ALL: 'C' },
    encoding: 'utf8',
    input: '',
  });

test('words expand as they do in bash', async () => {
  const root = createScratch();
  const setup = 'a=src; b="x  y"; e=; g="*.txt"; p=src/lib/util.js; l=(1 "2 3"); set -- u "v w"';
  const piece = fc.constantFrom(
    ...[
      'x',
      'src/',
      '.',
      '.txt',
      '*',
      '?',
      '[ab]',
      '[!a]',
      '\\*',
      '"*"',
      "'$a'",
      '""',
      'a\\ b',
      '{a,b}',
      '{1..3}',
      '{,.e}',
    ],
    ...['{a,{b,"c d"}}', '${b}', '"$b"', '${a}', '${e}', '"$e"', '${g}', '"$g"', '${e:-d}', '${a:+"q r"}', '${p%/*}'],
    ...[
      '${p##*/}',
      '${p/lib/x}',
      '"${l[@]}"',
      '${l[1]}',
      '"$@"',
      '"$*"',
      '${2}',
      '$(echo m n)',
      '"$(dirname $p)"',
      '$(<list)',
    ],
  );
  const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
  // `**` is read as zsh reads it, and an old bash lets `.*` match `..`.
  const words = (await fc.sample(word, { seed: 7, numRuns: 1000 })).filter(
    (text) => !/\*\*|\*\$\{[eg]|\.(?:e\})?[*?[]/.test(text),
  );
  const script = [setup, ...words.map((text) => `show ${text}`)].join('\n');
  const { stdout } = run(root, 'bash', '-c', `show() { for w; do printf '<%s>' "$w"; done; printf '\\0'; }; ${script}`);
  const shown = analyzeScript(script, root).steps.filter(({ program }) => program === 'show');
  const label = (text, index) => `${words[index]} → ${text}`;
  expect(shown.map(({ args }) => args.map((arg) => `<${arg}>`).join('')).map(label)).toEqual(
    stdout.split('\0').slice(0, -1).map(label),
  );
});

const names = ['a.txt', 'b.log', '.hide', 'd/a.txt', 'd/c.log', 'd/e/f.txt'];
const file = fc.constantFrom(...names, '*.txt', 'd/*.log', '{a.txt,b.log}');
const filter = fc.constantFrom(
  ...[
    '',
    "-name '*.txt'",
    "! -name '*.log'",
    '-maxdepth 1',
    '-mindepth 2',
    "-path './d/*'",
    "\\( -name 'a*' -o -name '.h*' \\)",
  ],
);
const command = fc.oneof(
  fc
    .tuple(
      fc.constantFrom(
        ...[
          'cat %',
          'head -n 1 %',
          'sed -n p %',
          "awk '{print}' %",
          'sort %',
          'cut -c 1-99 %',
          'grep text %',
          'grep -l text %',
        ],
        ...['wc -c %', 'ls %', 'rm -f %', 'perl -pi -e s/text/x/ %', 'echo x | tee %', 'mv % moved'],
        ...['for f in %; do echo x >> "$f"; done', 'ls % | xargs cat', 'ls % | while read f; do rm "$f"; done'],
      ),
      file,
    )
    .map(([template, path]) => template.replace('%', path)),
  fc
    .tuple(
      filter,
      fc.constantFrom('-delete', '-exec cat {} +', '| xargs rm', '| grep d/ | xargs cat', '| xargs grep log'),
    )
    .map(([tests, action]) => `find . -type f ${tests} ${action}`),
  fc.constantFrom(
    ...[
      'rm -r d',
      '(cd d && rm -r *)',
      'grep -r log .',
      "grep -r --include='*.txt' text d",
      'grep -r --exclude-dir=e text .',
    ],
    ...[
      'cp -R d/. .',
      'find . -name e -prune -o -type f -print | xargs cat',
      'grep -rl log . | xargs rm',
      'cd nowhere; rm a.txt',
    ],
  ),
);

test('the files that a command shows and changes are the ones that real programs do', async () => {
  for (const script of new Set(await fc.sample(command, { seed: 7, numRuns: 200 }))) {
    const contents = Object.fromEntries([...names, 'moved/keep'].map((name) => [name, `text<${name}>\n`]));
    const root = createScratch(contents);
    const call = {
      cwd: root,
      paths: [],
      tool: { class: 'shell' as const, name: '', id: '', input: {}, command: script },
    };
    const predict = (access) => [
      ...new Set(findTouchedFiles(call, root, access, (name) => names.includes(name)).map(({ name }) => name)),
    ];
    const [read, written] = [predict('read').sort(), predict('write').sort()];
    const { stdout } = run(root, 'bash', '-c', script);
    const left = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
      statSync(join(root, name)).isFile(),
    );
    const changed = names.filter(
      (name) => !left.includes(name) || readFileSync(join(root, name), 'utf8') !== contents[name],
    );
    expect(written, script).toEqual(changed.sort());
    if (!script.startsWith('cp'))
      expect(read, script).toEqual(names.filter((name) => stdout.includes(`<${name}>`)).sort());
  }
}, 120_000);

test.each([
  ['commit', '--no-verify'],
  ['commit', '--amend'],
  ['push', '--force-with-lease'],
  ['push', '--delete'],
  ['reset', '--hard'],
  ['clean', '--force'],
  ['switch', '--discard-changes'],
])('each start of git %s %s that git accepts is completed', (subcommand, option) => {
  const root = createScratch({});
  run(root, 'git', 'init', '-q');
  for (let length = 3; length <= option.length; length++) {
    const start = option.slice(0, length);
    // The unknown option stops git once it has read the first.
    const isAccepted = run(root, 'git', subcommand, start, '--zzz').stderr.includes("unknown option `zzz'");
    if (isAccepted && start !== '--force') expect(completeGitOption(subcommand, start), start).toBe(option);
    if (start === '--force') expect(completeGitOption(subcommand, start)).toBe(start);
  }
});
