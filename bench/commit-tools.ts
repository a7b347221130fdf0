import { join, resolve } from 'node:path';
import { executable, type Scratch } from './scratch.ts';

/** Commands that take file names at the end. */
export interface Work {
  fixer: string;
  checks: string[];
}

type Install = (scratch: Scratch, work: Work) => void;

const peers = resolve(import.meta.dirname, '../tools/peers/node_modules');
const platform = `${process.platform}-${process.arch}`;

// The native binaries themselves: their packages' own commands would put a Node start in front of them.
export const lefthook = join(peers, `lefthook-${platform}/bin/lefthook`);
export const prek = join(peers, `@j178/prek-${platform}${process.platform === 'linux' ? '-gnu' : ''}/prek`);

/** Each hides unstaged work, runs the fixer, stages its changes, and then runs the checks in parallel. */
export const installers = {
  agenthooks({ write, run }, { fixer, checks }) {
    const hook = (command: string): object => ({ on: 'pre-commit', files: '*.ts', run: `${command} {files}` });
    const named = Object.fromEntries(checks.map((check, index) => [`check-${index}`, hook(check)]));
    write('agenthooks.yaml', JSON.stringify({ hooks: { fixer: { ...hook(fixer), fix: true }, ...named } }));
    run(executable, ['install']);
  },

  lefthook({ write, run, env }, { fixer, checks }) {
    const job = (command: string): object => ({ glob: '*.ts', run: `${command} {staged_files}` });
    const jobs = [{ ...job(fixer), stage_fixed: true }, { group: { parallel: true, jobs: checks.map(job) } }];
    env.LEFTHOOK_BIN = lefthook;
    write('lefthook.yml', JSON.stringify({ 'pre-commit': { jobs } }));
    run(lefthook, ['install']);
  },

  prek({ write, run }, { fixer, checks }) {
    const hook = (id: string, entry: string, priority: number): object => ({
      id,
      name: id,
      entry,
      priority,
      language: 'system',
      files: '\\.ts$',
      require_serial: true,
    });
    // prek stages nothing, and fails a commit whose hook leaves changes unstaged.
    const hooks = [
      hook('fixer', `sh -c '${fixer} "$@" && git add -- "$@"' sh`, 0),
      ...checks.map((check, index) => hook(`check-${index}`, check, 1)),
    ];
    write('.pre-commit-config.yaml', JSON.stringify({ repos: [{ repo: 'local', hooks }] }));
    run(prek, ['install']);
  },

  husky({ write, run }, { fixer, checks }) {
    // A nested list runs in parallel.
    write('.lintstagedrc.json', JSON.stringify({ '*.ts': [fixer, checks] }));
    run(process.execPath, [join(peers, 'husky/bin.js')]);
    write('.husky/pre-commit', `'${join(peers, '.bin/lint-staged')}'\n`);
  },
} satisfies Record<string, Install>;
