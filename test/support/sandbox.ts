import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { endWorkers, stateOf } from './worker-homes.ts';

export const projectRoot = resolve(import.meta.dirname, '../..');
export const executable = join(projectRoot, 'dist', 'agenthooks');

/**
 * A temporary HOME and repository, with an environment built from scratch: nothing of the caller's session gets in.
 * Paths are relative to the repository, whose own path holds a space. Only `git` and `install` throw on failure.
 * The warm worker is on, as it is for users, and ends with the test. `env.AGENTHOOKS_WARM = '0'` turns it off.
 */
export async function createSandbox({ repository = true } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'ah-')));
  const usedStates = new Set<string>();
  onTestFinished(async () => {
    for (const state of usedStates) if (state.startsWith(base)) await endWorkers(state);
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  });
  const home = join(base, 'home');
  const root = join(base, 'My Projects', 'repo');
  const tmp = join(base, 'tmp');
  for (const directory of [home, root, tmp]) mkdirSync(directory, { recursive: true });
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: tmp,
    PATH: `${dirname(executable)}:${dirname(process.execPath)}:/usr/bin:/bin`,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    // A probe outlives its hook, and could find an agent that is running the tests among its ancestors.
    AGENTHOOKS_MCP_PROBE: '0',
  };
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
  );

  const run = (program, args = [], options = {}) => {
    usedStates.add(stateOf({ ...env, ...options.env }));
    return execa(program, args, {
      cwd: root,
      reject: false,
      extendEnv: false,
      ...('input' in options ? {} : { stdin: 'ignore' }),
      ...options,
      env: { ...env, ...options.env },
    });
  };
  const path = (name) => resolve(root, name);
  const write = (name, content, mode?) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    if (mode) chmodSync(path(name), mode);
  };
  const git = async (...args) => (await run('git', args, { reject: true })).stdout;

  if (repository) await git('init', '-q');
  return {
    base,
    home,
    root,
    env,
    state: join(home, '.local', 'state', 'agenthooks'),
    run,
    path,
    write,
    git,
    read: (name) => readFileSync(path(name), 'utf8'),
    exists: (name) => existsSync(path(name)),
    agenthooks: (args, options?) => run(executable, args, options),
    /** Writes agenthooks.yaml, from text or from an object, and approves it. */
    install: (config, args = []) => {
      write('agenthooks.yaml', typeof config === 'string' ? config : JSON.stringify(config, null, 2));
      return run(executable, ['install', ...args], { reject: true });
    },
    /** Commits everything with all hooks off, to arrange a test. */
    commitAll: async (message = 'Arrange') => {
      await git('add', '-A');
      await git('-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--allow-empty', '-m', message);
    },
  };
}
