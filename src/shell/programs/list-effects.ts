// Finds a program's effects on files, by a function of its own or else by its row in plain-programs.ts.
import type { FileEffect } from '../effects/step.ts';
import { completeGitOption } from '../syntax/git-options.ts';
import { getValueOptions, indexByName } from '../syntax/programs.ts';
import {
  listCompressEffects,
  listCopyEffects,
  listCurlEffects,
  listKeyedEffects,
  listTarEffects,
  listZipEffects,
} from './copy.ts';
import { inspect } from './disk.ts';
import { listInlineEffects } from './inline-code.ts';
import { listPlainEffects, PLAIN_PROGRAMS } from './plain-programs.ts';
import { type ListEffects, type ProgramCall, readOptions, splitGitArguments } from './program-call.ts';
import { listSearchEffects, SEARCHERS } from './search.ts';
import { affect, enter, joinPath } from './words.ts';

const programs = indexByName<ListEffects>({
  'cp, gcp, mv, gmv, git mv, install, ln, rsync, scp': listCopyEffects,
  'tar, gtar, bsdtar': listTarEffects,
  zip: listZipEffects,
  'gzip, gunzip, bzip2, xz': listCompressEffects,
  curl: listCurlEffects,
  'dd, openssl': listKeyedEffects,
  'python, node, bun, tsx, perl, ruby, php': (call) => [...listPlainEffects(call), ...listInlineEffects(call)],
  'apply_patch, applypatch': listPatchEffects,
  'jq, gojq, jaq': listJqEffects,
  'git checkout, git restore': listCheckoutEffects,
  'ssh-keygen': listKeygenEffects,
  'git show, git cat-file': listBlobEffects,
  [[...SEARCHERS.keys()].join(', ')]: listSearchEffects,
});

export function listEffects(call: ProgramCall): FileEffect[] {
  return (programs.get(call.program.replace(/(?<=^python)[\d.]+$/, '')) ?? listPlainEffects)(call);
}

/** Makes a subcommand part of the program's name, as in `git grep`, and follows git's `-C`. */
export function enterSubcommand(call: ProgramCall): ProgramCall {
  const { program, args } = call;
  if (program !== 'git') {
    const name = `${program} ${args[0]}`;
    return PLAIN_PROGRAMS.has(name) ? { ...call, program: name, args: args.slice(1) } : call;
  }
  const { globals, rest } = splitGitArguments(args);
  const [subcommand = 'help', ...words] = rest;
  return {
    ...globals.values('-C').reduce<ProgramCall>(enter, call),
    program: `git ${subcommand}`,
    args: words.map((word) => completeGitOption(subcommand, word)),
  };
}

function listPatchEffects(call: ProgramCall): FileEffect[] {
  const headers = (call.args[0] ?? call.input).matchAll(/^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/gm);
  return [...headers].flatMap(([, action, path = '']) =>
    affect(call, action === 'Update File' ? 'edit' : action === 'Delete File' ? 'delete' : 'overwrite', path.trim()),
  );
}

/** Some of jq's options take two values: a name, and then a text or a file. */
function listJqEffects(call: ProgramCall): FileEffect[] {
  const args = [...call.args];
  const files: string[] = [];
  for (let index = 0; index < args.length; index++) {
    if (!/^--(?:arg|argjson|rawfile|slurpfile)$/.test(args[index] as string)) continue;
    const [option = '', , value = ''] = args.splice(index--, 3);
    if (option.endsWith('file')) files.push(value);
  }
  return [...files.flatMap((word) => affect(call, 'read', word)), ...listPlainEffects({ ...call, args })];
}

/** A folder counts only where it is taken from another commit, since otherwise few of its files would change. */
function listCheckoutEffects(call: ProgramCall): FileEffect[] {
  const { program, args, cwd } = call;
  const { operands, has, values } = readOptions(args, getValueOptions(program).join(' '));
  if (has('-b -B --orphan -h --help') || (has('-S --staged') && !has('-W --worktree'))) return [];
  const look = (word: string): ReturnType<typeof inspect> => inspect(joinPath(cwd, word));
  const separated = args.includes('--') ? args.length - args.indexOf('--') - 1 : undefined;
  const startsWithCommit =
    program === 'git checkout' && (separated === undefined ? !look(operands[0] ?? '') : operands.length > separated);
  const source = (startsWithCommit ? operands.shift() : values('-s --source')[0]) ?? 'HEAD';
  return operands.flatMap((word) => {
    if (!look(word)?.isDirectory()) return affect(call, 'edit', word);
    return source === 'HEAD' || joinPath(cwd, word) === cwd ? [] : affect(call, 'edit', word, { skipsUntracked: true });
  });
}

function listKeygenEffects(call: ProgramCall): FileEffect[] {
  const { has, values } = readOptions(call.args, '-f -t -b -C -N -P -m -F -R -E -Y -s -I -n');
  return has('-l -y -e -i -B -L -F -R -H -Y -s') ? [] : values('-f').flatMap((word) => affect(call, 'overwrite', word));
}

function listBlobEffects(call: ProgramCall): FileEffect[] {
  const { operands, has } = readOptions(call.args);
  return has('-e -t -s') ? [] : operands.flatMap((word) => affect(call, 'read', /^[^:]*:(.+)/.exec(word)?.[1] ?? ''));
}
