import { indexByName, SHELLS } from './programs.ts';

/** How a program that runs another command, such as `sudo` or `xargs`, takes that command. */
export type Wrapper = {
  /**
   * What the words after its own options are: a command (the default), a command whose name may carry `@version`,
   * pieces of a script, one script followed by data, or what a shell takes.
   */
  runs?: 'package' | 'joined-words' | 'first-word' | 'shell';
  /** How many operands come before those words, such as the duration of `timeout`. */
  operands?: number;
  /** Options whose value is a script. */
  script?: string[];
  /** Options with which it runs nothing. */
  inert?: string[];
  /** An option without which it runs nothing. */
  requires?: string;
  /** Given no command, it may start a shell on its input. */
  opensShell?: boolean;
};

export const WRAPPERS = indexByName<Wrapper>({
  'exec, builtin, time, nice, ionice, nohup, stdbuf, setsid, xargs, busybox, caffeinate, strace, noglob': {},
  'unbuffer, parallel, shx, cross-env, corepack, pnpm exec, yarn exec, uv run, poetry run, pipenv run, bundle exec': {},
  // The keywords of fish and zsh, which Bash's grammar takes for programs.
  'and, or, not, begin, nocorrect, -, {, do': {},
  'repeat, timeout, gtimeout, taskset, chrt, direnv exec': { operands: 1 },
  'sudo, doas': { inert: ['-l', '--list', '-e', '--edit'], opensShell: true },
  su: { operands: 1, script: ['-c', '--command'], opensShell: true },
  chroot: { operands: 1, opensShell: true },
  command: { inert: ['-v', '-V'] },
  env: { script: ['-S', '--split-string'] },
  flock: { operands: 1, script: ['-c', '--command'] },
  'python, python3': { requires: '-m' },
  'npx, pnpx, bunx, uvx, npm exec, npm x, pnpm dlx, yarn dlx, bun x, pipx run': {
    runs: 'package',
    script: ['-c', '--call'],
  },
  'eval, watch': { runs: 'joined-words' },
  trap: { runs: 'first-word' },
  [`${SHELLS}, source, .`]: { runs: 'shell', script: ['--command'], inert: ['-n'], opensShell: true },
});

/** Those that we know among the programs which pnpm, Yarn and Bun run without `exec`. */
export const PACKAGE_PROGRAMS = new Set(
  'rimraf del-cli shx cross-env prettier eslint biome tsx agenthooks lefthook husky'.split(' '),
);

/** Programs that wrap a command under one of their subcommands. */
export const RUNNERS = new Set([...WRAPPERS.keys()].flatMap((name) => name.split(' ').slice(0, -1)));
