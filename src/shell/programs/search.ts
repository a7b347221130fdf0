// grep, rg and their kin: where they look, and what they would show.
import { basename } from 'node:path';
import type { FileEffect, Reach } from '../effects/step.ts';
import { indexByName } from '../syntax/programs.ts';
import { filterByName } from './name-filters.ts';
import { type Options, type ProgramCall, readOptions } from './program-call.ts';
import { compileSearch } from './search-pattern.ts';
import { affect, UNKNOWN } from './words.ts';

export interface Search {
  options: Options;
  patterns: string[];
  /** Empty if it reads its standard input. */
  paths: string[];
  reach: Reach;
  /** Whether it would print a line. Undefined where in doubt. */
  selects(line: string): boolean | undefined;
  shows: 'lines' | 'names' | 'nothing';
}

const shared = '-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context';

/** The options that take a value. */
export const SEARCHERS = indexByName({
  'grep, egrep, fgrep, ggrep, zgrep': `${shared} -d -D --include --exclude --exclude-dir`,
  'git grep': `${shared} --max-depth`,
  rg: `${shared} -g -t -T -r -j -M -E -d --glob --iglob --type --type-not --replace --max-depth --color --sort --max-columns`,
  'ag, ack': '-m -A -B -C -G --ignore --ignore-dir --depth',
});

const typeGlobs = indexByName({
  'js, javascript': '*.{js,jsx,mjs,cjs,vue}',
  'ts, typescript': '*.{ts,tsx,mts,cts}',
  'py, python': '*.{py,pyi}',
  yaml: '*.{yaml,yml}',
  rust: '*.rs',
  ruby: '*.rb',
  markdown: '*.md',
  config: '*.{cfg,conf,config,ini}',
  sh: '{*.sh,*.bash,*.zsh,.env,.*rc,.*profile}',
  all: '*',
});

export function readSearch({ program, args, cwd, input }: Omit<ProgramCall, 'words'>): Search {
  const options = readOptions(args, SEARCHERS.get(program));
  const { operands, flags, has, values } = options;
  const [isRipgrep, isGit] = [program === 'rg', program === 'git grep'];
  const isGrep = program.endsWith('grep');
  const listsFiles = isRipgrep && has('--files');
  const patterns = has('-f --file') ? [UNKNOWN] : values('-e --regexp');
  if (patterns.length === 0) patterns.push(listsFiles ? '' : (operands.shift() ?? ''));
  const isBasic = isGrep && program !== 'egrep' && !has('-E -P --extended-regexp --perl-regexp');
  const matches = compileSearch(patterns, {
    syntax: program === 'fgrep' || has('-F -Q --fixed-strings') ? 'fixed' : isBasic ? 'basic' : 'extended',
    ignoresCase:
      has('-i --ignore-case') || ((program === 'ag' || has('-S --smart-case')) && !/[A-Z]/.test(patterns.join())),
    matchesWords: has('-w --word-regexp'),
  });
  const isInverted = has('-v --invert-match');
  const isUnclear = has('-U -z --multiline --passthru') && !isGrep;
  const selects = (line: string): boolean | undefined => {
    const found = isUnclear || (isInverted && has('-x')) ? undefined : matches(line);
    return found === undefined ? undefined : found !== isInverted;
  };

  const descends =
    !isGrep || isGit || has('-r -R --recursive --dereference-recursive') || values('-d')[0] === 'recurse';
  const globs = values('-g --glob --iglob --include');
  const ofType = (names: string): string[] =>
    isRipgrep ? values(names).map((type) => typeGlobs.get(type) ?? `*.${type}`) : [];
  const pathspecs = isGit ? operands.filter((word) => /^:|\*/.test(word)) : [];
  const excluded = [...globs, ...pathspecs].flatMap((glob) => /^(?:!|:[!^]|:\(exclude\))(.+)/.exec(glob)?.[1] ?? []);
  const included = [...globs, ...pathspecs].filter((glob) => !/^[!:]/.test(glob));
  const unrestricted =
    flags.filter(({ name }) => name === '-u' || name === '--unrestricted').length * (isRipgrep ? 1 : 2);
  const reach: Reach = {
    ...filterByName(
      cwd,
      [...included, ...ofType('-t --type')],
      [...excluded, ...ofType('-T --type-not'), ...values('--exclude --exclude-dir --ignore --ignore-dir')],
    ),
    wouldShow: (text) => text.split('\n').some((line) => line !== '' && selects(line) !== false),
  };
  if (!descends) reach.enters = () => false;
  if (isGit) reach.skipsUntracked = !has('--untracked --no-index');
  if (isGit) reach.skipsIgnored = !has('--no-index --no-exclude-standard');
  // To rg, a file that a glob names is neither hidden nor ignored.
  if (isRipgrep || program === 'ag') {
    reach.skipsHidden = unrestricted < 2 && !has('--hidden') && !args.includes('-.');
    reach.skipsIgnored = unrestricted < 1 && !has('--no-ignore --no-ignore-vcs --skip-vcs-ignores');
    const named = filterByName(cwd, included, []);
    if (included.length > 0) reach.insists = (path) => named.admits?.(path) === true && basename(path) !== '.git';
  }

  const named = operands.filter((word) => !pathspecs.includes(word));
  const readsInput = !descends || (!isGrep && input !== '');
  const showsNames = listsFiles || has('-l --files-with-matches --name-only');
  const showsNothing = has(
    `-q -c --quiet --silent --count --count-matches --files-without-match${isRipgrep ? '' : ' -L'}`,
  );
  return {
    options,
    patterns,
    paths: named.length > 0 || readsInput ? named : ['.'],
    reach,
    selects,
    shows: showsNothing ? 'nothing' : showsNames ? 'names' : 'lines',
  };
}

export function listSearchEffects(call: ProgramCall): FileEffect[] {
  const { paths, reach, shows, options } = readSearch(call);
  if (shows !== 'lines' || options.has('--help --version --type-list')) return [];
  return paths.flatMap((word) => affect(call, 'read', word, reach));
}
