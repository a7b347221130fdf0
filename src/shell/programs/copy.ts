// Programs that copy, move, link, pack and send files.
import { basename, join, relative } from 'node:path';
import type { FileEffect, Reach } from '../effects/step.ts';
import { inspect } from './disk.ts';
import { filterByName } from './name-filters.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { affect, enter, isKnown, joinPath } from './words.ts';

const copyValues: Readonly<Record<string, string>> = {
  install: '-t -m -o -g --target-directory --mode --owner --group',
  rsync: '-e -f --exclude --include --filter --rsh --exclude-from --files-from',
  scp: '-i -P -o -F -J -l -c',
};

export function listCopyEffects(call: ProgramCall): FileEffect[] {
  const { program, cwd } = call;
  const { operands, has, values } = readOptions(call.args, copyValues[program] ?? '-t -S --target-directory');
  const [isMove, isSync] = [program.endsWith('mv'), program === 'rsync'];
  if (has('--dry-run --help') || (has('-n') && (isSync || program === 'git mv'))) return [];
  if (program === 'install' && has('-d')) return [];
  const [directory] = isSync ? [] : values('-t --target-directory');
  const destination = directory ?? (operands.length > 1 ? operands.pop() : program === 'ln' ? '.' : undefined);
  if (destination === undefined) return [];
  const isLocal = (word: string): boolean => !(isSync || program === 'scp') || !/^[^/]*:/.test(word);
  const descends = isMove || has('-r -R -a --recursive --archive');
  const isDirectory = (word: string): boolean => inspect(joinPath(cwd, word))?.isDirectory() === true;
  const goesInside =
    !has(program === 'ln' ? '-T -n -h' : '-T --no-target-directory') &&
    (directory !== undefined || operands.length > 1 || destination.endsWith('/') || isDirectory(destination));

  return operands.flatMap((word) => {
    const source = joinPath(cwd, word);
    const keepsName = isSync ? !word.endsWith('/') && (goesInside || isDirectory(word)) : goesInside;
    const target = keepsName ? `${destination.replace(/\/$/, '')}/${basename(word)}` : destination;
    const path = joinPath(cwd, target);
    const replaces = program === 'ln' ? has('-f --force') : !has('-n --no-clobber --ignore-existing');
    if (!replaces && !isSync && inspect(path)?.isFile()) return [];
    const filter = (root: string): Reach => (isSync ? filterByName(root, [], values('--exclude')) : {});
    const isInSource = (file: string): boolean => inspect(join(source, relative(path, file))) !== undefined;
    const isAdmitted = (file: string): boolean => filter(path).admits?.(file) ?? true;
    const taken = affect(call, isMove ? 'move' : 'read', word, descends ? filter(source) : undefined);
    const merges = descends && !isMove && !inspect(source)?.isFile();
    const replaced: Reach = { admits: (file) => replaces && isInSource(file) && isAdmitted(file) };
    const written = affect(call, 'overwrite', target, merges ? replaced : undefined);
    const prunes = isSync && call.args.some((arg) => arg.startsWith('--del'));
    const pruned = affect(call, 'delete', target, { admits: (file) => !isInSource(file) && isAdmitted(file) });
    return [
      ...(isLocal(word) && program !== 'ln' ? taken : []),
      ...(isLocal(destination) ? written.map((effect) => (isKnown(source) ? { ...effect, source } : effect)) : []),
      ...(isLocal(destination) && prunes ? pruned.map((effect) => ({ ...effect, isMatched: true })) : []),
    ];
  });
}

export function listTarEffects(call: ProgramCall): FileEffect[] {
  const args = call.args.map((word, index) => (index === 0 ? word.replace(/^(?!-)/, '-') : word));
  const { operands, has, values } = readOptions(args, '-f -C -T -X --file --directory --exclude');
  const packs = has('-c -r -u --create --append');
  const archives = values('-f --file').flatMap((word) => affect(call, packs ? 'overwrite' : 'load', word));
  if (!packs) return archives;
  const place = enter(call, values('-C --directory')[0]);
  const reach = filterByName(place.cwd, [], values('--exclude'));
  const members = operands.flatMap((word) => affect(place, 'read', word, reach));
  return [...members.filter(({ path }) => !path || reach.admits?.(path)), ...archives];
}

export function listZipEffects(call: ProgramCall): FileEffect[] {
  const end = call.args.includes('-x') ? call.args.indexOf('-x') : call.args.length;
  const { operands, has } = readOptions(call.args.slice(0, end), '-P');
  const reach = has('-r') ? filterByName(call.cwd, [], call.args.slice(end + 1)) : undefined;
  return operands.flatMap((word, index) => (index ? affect(call, 'read', word, reach) : affect(call, 'edit', word)));
}

export function listCompressEffects(call: ProgramCall): FileEffect[] {
  const { operands, has } = readOptions(call.args);
  if (has('-l -t')) return [];
  return operands.flatMap((word) => affect(call, has('-c -k --stdout --keep') ? 'read' : 'edit', word));
}

export function listCurlEffects(call: ProgramCall): FileEffect[] {
  const data = '-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header';
  const { operands, values } = readOptions(call.args, `${data} -T -o -X -u -A --upload-file --output`);
  const sent = [
    ...values(data).flatMap((value) => /^(?:[\w-]*=?@|[\w-]+=<)([^;]+)/.exec(value)?.[1] ?? []),
    ...values('-T --upload-file'),
    ...operands.flatMap((url) => /^file:\/\/(.+)/.exec(url)?.[1] ?? []),
  ];
  return [
    ...sent.flatMap((word) => affect(call, 'read', word)),
    ...values('-o --output').flatMap((word) => affect(call, 'overwrite', word)),
  ];
}

/** For a program that names its input and output by a key or an option: `dd if=a`, `openssl -in a`. */
export function listKeyedEffects(call: ProgramCall): FileEffect[] {
  return call.args.flatMap((word, index) => {
    const [, key, file = call.args[index + 1] ?? ''] = /^(if|of|-in|-out)(?:=(.*))?$/s.exec(word) ?? [];
    if (!key) return [];
    const showsPublicPart = call.args.some((arg) => /^(?:x509|-pubout|-check)$/.test(arg));
    return affect(call, key.includes('o') ? 'overwrite' : showsPublicPart ? 'load' : 'read', file);
  });
}
