// Reads the options of `fd`, to tell which files it lists or runs a command on.
import { basename, relative } from 'node:path';
import { matchesGlob } from '../../system/glob.ts';
import type { Reach } from '../effects/step.ts';
import { splitFdArguments } from '../syntax/fd-arguments.ts';
import { inspect } from './disk.ts';
import type { FindAction } from './find.ts';
import { filterByName } from './name-filters.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { compileSearch } from './search-pattern.ts';
import { addPlaceholder, isKnown, joinPath, UNKNOWN } from './words.ts';

const valueOptions =
  '-e -t -E -d -S -c -j -o --extension --type --exclude --max-depth --min-depth --size --color --threads --owner ' +
  '--changed-within --changed-before --search-path --max-results';

export function readFd(call: ProgramCall): FindAction[] {
  const { own, command } = splitFdArguments(call.args);
  const { operands, has, values } = readOptions(own, valueOptions);
  const [pattern = '', ...named] = operands;
  const roots = [...named, ...values('--search-path')];
  const matchesText = compileSearch([pattern], {
    syntax: has('-F --fixed-strings') ? 'fixed' : 'extended',
    ignoresCase: has('-i --ignore-case') || !/[A-Z]/.test(pattern),
  });
  const matches = (name: string): boolean =>
    has('-g --glob') && isKnown(pattern) ? matchesGlob(pattern, name) : matchesText(name) !== false;
  const endings = values('-e --extension').map((ending) => ending.replace(/^\.?/, '.'));
  const types = values('-t --type').flatMap((type) => /^[fd]/.exec(type) ?? []);
  const deepest = Number(values('-d --max-depth')[0]);

  const files = (roots.length > 0 ? roots : ['.']).map((root) => {
    const path = joinPath(call.cwd, root);
    if (!isKnown(path)) return `${path}/*`;
    const kept = filterByName(path, [], values('-E --exclude'));
    const reach: Reach = {
      skipsHidden: !has('-H -u --hidden --unrestricted'),
      skipsIgnored: !has('-I -u --no-ignore --no-ignore-vcs --unrestricted'),
      enters: kept.enters,
      admits: (file) =>
        file !== path &&
        matches(has('-p --full-path') ? file : basename(file)) &&
        (endings.length === 0 || endings.some((ending) => !isKnown(ending) || file.endsWith(ending))) &&
        (types.length === 0 || types.includes(inspect(file)?.isDirectory() ? 'd' : 'f')) &&
        !(relative(path, file).split('/').length > deepest) &&
        kept.admits?.(file) !== false,
    };
    return addPlaceholder(call.words, { written: root, listing: { path, shownAs: root, reach } });
  });
  // The other placeholders stand for parts of a file's path.
  const words = command.map((word) => word.replace(/\{[/.]{1,2}\}/g, UNKNOWN));
  return [{ name: command.length > 0 ? '-exec' : '-print', command: words, files }];
}
