// What a program prints, where that is a path or a list of paths that another command may then act on.
import { basename, dirname, join, relative, resolve } from 'node:path';
import { matchesGlob } from '../../system/glob.ts';
import type { Reach } from '../effects/step.ts';
import { predictPrinted } from '../syntax/streams.ts';
import { findWorktreeRoot, inspect, listEntries, readSmallFile } from './disk.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { readSearch, SEARCHERS } from './search.ts';
import { addPlaceholder, isKnown, joinPath, splitPlaceholder, UNKNOWN } from './words.ts';

/** `isChanged` says whether the script has written to a path, so that the disk no longer tells what it holds. */
export function predictProgramOutput(call: ProgramCall, isChanged: (path: string) => boolean): string {
  const { program, args, cwd, input, words } = call;
  if (SEARCHERS.has(program)) return predictSearch(call);
  const { operands, has } = readOptions(args, program === 'head' || program === 'tail' ? '-n' : '');
  const [first = '', second = ''] = operands;
  switch (program) {
    case 'echo':
    case 'printf':
    case 'which':
    case 'command':
    case 'tee':
      return predictPrinted(call, input);
    case 'pwd':
      return cwd;
    case 'mktemp':
      return addPlaceholder(words, { written: '$(mktemp)', isTemporary: true });
    case 'dirname':
      return isKnown(basename(first)) ? dirname(first) : UNKNOWN;
    case 'basename':
      return isKnown(basename(first)) ? basename(first, second) : UNKNOWN;
    case 'realpath':
    case 'readlink':
      return program === 'realpath' || has('-f -e -m') ? joinPath(cwd, first) : UNKNOWN;
    case 'git rev-parse':
      return predictGitPath(
        cwd,
        args.filter((word) => word !== '--path-format=absolute'),
      );
    // A filter is taken to let everything through.
    case 'cat':
    case '':
    case 'sort':
    case 'uniq':
    case 'head':
    case 'tail': {
      const paths = operands.map((word) => joinPath(cwd, word));
      const texts = paths.map((path) => (isChanged(path) ? UNKNOWN : (readSmallFile(path) ?? UNKNOWN)));
      return paths.length > 0 ? texts.join('') : input;
    }
    case 'tr':
      return /^(?:\\[n0]|\n| ){2}$/.test(args.join('')) ? input.replaceAll(first, '\n') : UNKNOWN;
    case 'ls':
      return has('-l -R') ? UNKNOWN : predictListing(call, operands, has('-a -A'), has('-d'));
    case 'git ls-files': {
      const admits = (path: string): boolean =>
        operands.length === 0 || operands.some((spec) => matchesPathspec(spec, relative(cwd, path)));
      const skipsIgnored = !has('-i --ignored') && (!has('-o --others') || has('--exclude-standard'));
      return list(call, '.', { admits, skipsIgnored, skipsUntracked: !has('-o --others') }, '');
    }
    default:
      return /^(?:cd|pushd|export|set|true|test|\[|:)$/.test(program) ? '' : UNKNOWN;
  }
}

function predictGitPath(cwd: string, [option, ...rest]: string[]): string {
  const root = findWorktreeRoot(cwd);
  if (!root || rest.length !== (option === '--git-path' ? 1 : 0)) return UNKNOWN;
  if (option === '--show-toplevel') return root;
  const follow = (directory: string, name: string): string | undefined => {
    const file = join(directory, name);
    const text = inspect(file)?.isFile() ? readSmallFile(file) : undefined;
    return text && resolve(directory, text.replace('gitdir: ', '').trimEnd());
  };
  const own = follow(root, '.git') ?? join(root, '.git');
  const common = follow(own, 'commondir') ?? own;
  if (option === '--git-dir' || option === '--absolute-git-dir') return own;
  if (option === '--git-common-dir') return common;
  const [name = ''] = rest;
  return option === '--git-path'
    ? join(/^(?:hooks|config|info|objects|refs)\b/.test(name) ? common : own, name)
    : UNKNOWN;
}

function matchesPathspec(spec: string, path: string): boolean {
  return spec === '.' || matchesGlob(spec, path) || matchesGlob(join(spec, '*'), path);
}

function list({ words, cwd }: ProgramCall, root: string, reach: Reach, shownAs = root): string {
  const path = joinPath(cwd, root);
  return isKnown(path) ? addPlaceholder(words, { written: root, listing: { path, shownAs, reach } }) : `${path}/*`;
}

function predictListing({ cwd }: ProgramCall, operands: string[], showsHidden: boolean, staysOutside: boolean): string {
  const names = (operands.length > 0 ? operands : ['.']).flatMap((word) => {
    const path = joinPath(cwd, word);
    if (!isKnown(path)) return UNKNOWN;
    if (staysOutside || !inspect(path)?.isDirectory()) return word;
    return listEntries(path).flatMap(({ name }) => (showsHidden || !name.startsWith('.') ? name : []));
  });
  return names.join('\n');
}

/** The names of the files that match, or the lines of its input that do. */
function predictSearch(call: ProgramCall): string {
  const { paths, reach, selects, shows, options } = readSearch(call);
  if (shows === 'names') {
    const matches = (path: string): boolean => {
      const text = readSmallFile(path);
      return text === undefined ? inspect(path)?.isFile() === true : (reach.wouldShow?.(text) ?? true);
    };
    const admits = (path: string): boolean => reach.admits?.(path) !== false && matches(path);
    return paths.map((root) => list(call, root, { ...reach, wouldShow: undefined, admits })).join('\n');
  }
  if (paths.length > 0 || shows === 'nothing' || options.has('-o')) return UNKNOWN;
  const lines = call.input.split('\n').flatMap((line) => {
    const listing = splitPlaceholder(call.words, line)[0]?.listing;
    if (!listing) return !isKnown(line) || selects(line) !== false ? line : [];
    const show = (path: string): string => (listing.shownAs && `${listing.shownAs}/`) + relative(listing.path, path);
    const admits = (path: string): boolean => listing.reach.admits?.(path) !== false && selects(show(path)) !== false;
    return list(call, listing.path, { ...listing.reach, admits }, listing.shownAs);
  });
  return lines.join('\n');
}
