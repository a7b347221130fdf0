import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { dropExcluded } from '../../../src/builtins/tools/own-excludes.ts';
import { tools } from '../../../src/builtins/tools/table.ts';
import { findTool } from '../../support/tools.ts';

const files = ['a.py', 'a_pb2.py', 'app/b.py', 'app/gen/c.py', 'app/migrations/d.py', 'gen/e.py', 'general.py'];
const searches = { black: ['--check', '.'], flake8: ['.'], mypy: ['--cache-dir=/dev/null', '.'] };

const cases = [
  [
    'black',
    'pyproject.toml',
    `[tool.black]\nextend-exclude = '''\n(\n  ^/gen/  # at the top\n  | /migrations/\n  | _pb2\\.py\\Z\n)'''\n`,
  ],
  [
    'flake8',
    'tox.ini',
    '[other]\r\nexclude = app\r\n[flake8]\r\nexclude =\r\n  # why\r\n  ./gen/,\r\n  */migrations/*\r\nextend-exclude = *_pb2.py\r\nselect = F\r\n',
  ],
  ['mypy', 'mypy.ini', '[mypy]\nexclude = (?x)(\n    ^gen/  # at the top\n    | /migrations/ | _pb2\\.py$\n  )\n'],
];

for (const [name, settings, text] of cases) {
  test.runIf(findTool(name))(`${name} is given the files that its own search finds`, async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'ah-'));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    for (const file of files) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), 'a=b');
    }
    writeFileSync(join(cwd, settings), text);
    const { all } = await execa(findTool(name), searches[name], {
      cwd,
      env: { HOME: cwd },
      extendEnv: false,
      all: true,
      reject: false,
    });
    const found = files.filter((file) => all.includes(file));
    expect(found, all).toEqual(['a.py', 'app/b.py', 'app/gen/c.py', 'general.py']);
    expect(dropExcluded(tools[name], cwd, files)).toEqual(found);
    writeFileSync(join(cwd, settings), '[');
    expect(dropExcluded(tools[name], cwd, files)).toEqual(files);
  });
}
