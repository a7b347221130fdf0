// The programs whose use of files fits a row in a table. Options are those of both GNU and macOS.
import type { FileEffect } from '../effects/step.ts';
import { indexByName } from '../syntax/programs.ts';
import { affectGlob } from './name-filters.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { affect } from './words.ts';

/** Lists of options are separated by spaces. */
interface PlainProgram {
  /** What it does to each operand. */
  does?: FileEffect['kind'];
  /** Its first operand is no file but a script or a mode, unless it has one of these options. */
  leadsUnless?: string;
  /** Options whose value is no file. */
  values?: string;
  /** Options whose value is a file that it reads, loads or overwrites. */
  read?: string;
  load?: string;
  overwrite?: string;
  /** Options with which it edits its operands instead. */
  edits?: string;
  /** Options with which it goes below a directory, or true if it always does. */
  descends?: string | true;
  /** Options with which it leaves its operands alone, or shows nothing of them. */
  inert?: string;
  /** It expands the globs that the shell left alone. */
  globs?: true;
}

// GNU's programs take any start of a long option.
const recursive = '-r -R --r --re --rec --recu --recur --recurs --recursi --recursiv --recursive';
const check = '--check --diff --dry-run';

export const PLAIN_PROGRAMS = indexByName<PlainProgram>({
  'cat, tac, rev, less, more, most, zcat, gzcat, zless, bzcat, xzcat, comm, join, paste, column, pr, fmt, expand': {
    does: 'read',
  },
  'view, vi, vim, nvim, nano, emacs, ed, ex': { does: 'read', values: '-c' },
  'head, tail, fold, strings, split': { does: 'read', values: '-n --lines --bytes' },
  'bat, batcat': { does: 'read', values: '-l -r -H --language --line-range --style --theme --file-name' },
  'nl, od, xxd, hexdump, hd, uniq': { does: 'read' },
  cut: { does: 'read', values: '-d -f -c -b' },
  'sort, shuf, iconv': { does: 'read', values: '-k -t -f? -S -T', overwrite: '-o --output' },
  'base64, base32': { does: 'read', values: '-w -b', overwrite: '-o --output' },
  'diff, sdiff, colordiff, delta, difft, git diff': {
    does: 'read',
    values: '-U? -x -I -L -S -G --exclude --label',
    descends: '-r --recursive --no-index',
    inert: '-q --brief --quiet --stat --numstat --shortstat --name-only --name-status',
  },
  'git blame, git annotate': { does: 'read', values: '-L', read: '--contents' },
  'awk, gawk, mawk, nawk': { does: 'read', leadsUnless: '-f', values: '-F -v -i', load: '-f', edits: '-i' },
  'sed, gsed': {
    does: 'read',
    leadsUnless: '-e -f --expression --file',
    values: '-e -i? -I? --expression',
    load: '-f --file',
    edits: '-i -I --in-place',
  },
  'jq, gojq, jaq': { does: 'read', leadsUnless: '-f', values: '--indent', load: '-f', inert: '--args' },
  'yq, yq e, yq eval': { does: 'read', leadsUnless: '', values: '-o -p -I', edits: '-i --inplace --in-place' },
  sd: { does: 'edit', leadsUnless: '', inert: '-p --preview' },
  'source, .': { does: 'load' },
  xargs: { read: '-a --arg-file' },
  'tee, sponge': { does: 'overwrite', edits: '-a --append' },
  truncate: { does: 'overwrite', values: '-s -r --size --reference' },
  touch: { does: 'edit', values: '-d -t -r --date --reference' },
  'chmod, chown, chgrp, chflags, chattr': { does: 'edit', leadsUnless: '--reference', descends: '-R --recursive' },
  'dos2unix, unix2dos': { does: 'edit' },
  patch: { does: 'edit', values: '-p -d', load: '-i --input', overwrite: '-o', inert: check },
  'rm, grm': { does: 'delete', descends: recursive },
  'git rm': { does: 'delete', descends: '-r', inert: '-n --dry-run --cached' },
  'unlink, rmdir': { does: 'delete' },
  shred: { does: 'delete', values: '-n -s' },
  'rimraf, del-cli, trash, trash-put': { does: 'delete', descends: true, globs: true, inert: '--dry-run' },
  wget: { read: '--post-file --body-file', overwrite: '-O --output-document' },
  'prettier, biome, eslint, stylelint, ruff, rubocop, markdownlint': {
    values: '-c --config --ignore-path',
    edits: '-w --write --fix -a -A --apply',
  },
  'gofmt, goimports, shfmt': { edits: '-w' },
  'clang-format, autopep8, yapf': { edits: '-i --in-place' },
  'black, isort, rustfmt, ruff format': { does: 'edit', values: '-l --config', inert: check },
  gh: { read: '--body-file --notes-file' },
  'docker cp, kubectl cp, gsutil cp, aws s3': { does: 'read' },
  'gh gist': { does: 'read', leadsUnless: '', values: '-d -f --desc --filename' },
  'git commit, git tag': { values: '-m --message', read: '-F --file' },
  'node, bun, deno, tsx, docker, podman, docker-compose, uv': { load: '--env-file' },
});

export function listPlainEffects(call: ProgramCall): FileEffect[] {
  const name = call.program;
  const row = PLAIN_PROGRAMS.get(name);
  if (!row) return [];
  const { operands, has, values } = readOptions(call.args, [row.values, row.read, row.load, row.overwrite].join(' '));
  if (has('--help --version')) return [];
  const kind = has(row.inert) ? undefined : has(row.edits) ? 'edit' : row.does;
  // In `chmod -x file` the mode looks like an option, and `yq file` needs no expression.
  const lacksLead = name === 'chmod' ? has('-x -w -r') : name.startsWith('yq') && /^[\w/]\S*$/.test(operands.join(' '));
  const leads = row.leadsUnless !== undefined && !has(row.leadsUnless) && !lacksLead;
  // An empty operand is the suffix of BSD's `sed -i ''`.
  const files = operands.slice(operands[0] === '' && has(row.edits) ? 1 : 0).slice(leads ? 1 : 0);
  const below = row.descends === true || has(row.descends) ? {} : undefined;
  return [
    ...(['read', 'load', 'overwrite'] as const).flatMap((each) =>
      values(row[each]).flatMap((word) => affect(call, each, word)),
    ),
    ...(kind ? files.flatMap((word) => (row.globs ? affectGlob : affect)(call, kind, word, below)) : []),
  ];
}
