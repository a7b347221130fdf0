import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';

export const executable = resolve(import.meta.dirname, '../dist/agenthooks');

export interface Scratch {
  root: string;
  home: string;
  /** Built from nothing, so that no live agent session or real setting is touched. */
  env: Record<string, string>;
  /** Throws on failure, and returns stdout. */
  run(program: string, args: readonly string[], input?: string): string;
  write(name: string, content: string): void;
}

const bases: string[] = [];
process.on('exit', () => {
  for (const base of bases) rmSync(base, { recursive: true, force: true, maxRetries: 5 });
});

/** A temporary HOME and git repository, removed at exit. With a config, it is installed. */
export function createScratch(config?: object): Scratch {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'ah-')));
  bases.push(base);
  const [root, home] = [join(base, 'repo'), join(base, 'home')];
  const env = {
    HOME: home,
    PATH: `${dirname(executable)}:${dirname(process.execPath)}:/usr/bin:/bin`,
    GIT_CONFIG_NOSYSTEM: '1',
    AGENTHOOKS_WARM: '0',
  };
  const write = (name: string, content: string): void => {
    mkdirSync(dirname(resolve(root, name)), { recursive: true });
    writeFileSync(resolve(root, name), content);
  };
  const run: Scratch['run'] = (program, args, input = '') =>
    execaSync(program, args, { cwd: root, env, extendEnv: false, input }).stdout;
  write(
    join(home, '.gitconfig'),
    '[user]\nname = Demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
  );
  mkdirSync(root);
  run('git', ['init', '-q']);
  if (config) {
    write('agenthooks.yaml', JSON.stringify(config, null, 2));
    run(executable, ['install']);
  }
  return { root, home, env, run, write };
}
