import { expect, test } from 'vitest';
import { createRepository } from '../../support/git.ts';

const on = 'pre-commit';
const inTerminal = (repo, options = {}) =>
  repo.run('script', ['-qec', 'git commit -q --allow-empty -m Test', '/dev/null'], {
    ...options,
    env: { TERM: 'xterm', ...options.env },
  });

test("piped output is plain, with a line per hook and each failure's output in one piece", async () => {
  const noisy = (name) => ({ on, run: `echo ${name}1; sleep 0.05; printf '\\033[31m${name}2\\033[0m\\n' >&2; exit 1` });
  const repo = await createRepository({ a: noisy('a'), b: noisy('b'), quiet: { on, run: 'echo chatter' } });
  const { stderr } = await repo.commit(['--allow-empty']);
  expect(stderr).toMatch(/^ {2}✓ quiet +[\d.]+m?s$/m);
  expect(stderr).toMatch(/^ {2}✗ a +[\d.]+m?s +exit 1$/m);
  expect(stderr).toContain('── a ──\na1\na2\n\n── b ──\nb1\nb2\n');
  expect(stderr).toMatch(/pre-commit failed after \S+: a, b$/);
  expect(stderr).not.toContain('\x1b');
  expect(stderr).not.toContain('chatter');
});

test('a reminder from a post- hook is shown, and a deny gives its reason', async () => {
  const repo = await createRepository({
    remind: { on: 'post-checkout', run: 'echo Run npm install' },
    secrets: { on, files: '.env', deny: 'Keep secrets out.' },
  });
  expect((await repo.run('git', ['switch', '-qc', 'side'])).stderr).toContain('Run npm install');
  await repo.stage('.env', 'x');
  expect(await repo.commit()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Keep secrets out.') });
});

test.runIf(process.platform === 'linux')(
  'a terminal gets live progress, and colour unless NO_COLOR is set',
  async () => {
    const repo = await createRepository({ slow: { on, run: 'sleep 0.4' } });
    expect((await inTerminal(repo)).stdout).toContain('\x1b[32m✓');
    const { stdout } = await inTerminal(repo, { env: { NO_COLOR: '1' } });
    expect(stdout).toMatch(/[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] slow/);
    expect(stdout).not.toMatch(/\[\d+m/);
  },
);

test.runIf(process.platform === 'linux')('a hook can read an answer from /dev/tty', async () => {
  const repo = await createRepository({ ask: { on, run: 'read answer </dev/tty; echo "$answer" > "$OUT/answer"' } });
  expect(await inTerminal(repo, { input: 'yes\n' })).toMatchObject({ exitCode: 0 });
  expect(repo.readNote('answer')).toBe('yes\n');
});

test('a secret with a colour code inside is still masked', async () => {
  const repo = await createRepository(
    { show: { on, run: `printf 'q7Zk29\\033[31mXw84LmPb51\\n'; false` } },
    { '.gitignore': '.env\n' },
  );
  repo.write('.env', 'API_KEY=q7Zk29Xw84LmPb51\n');
  const { stderr } = await repo.commit(['--allow-empty']);
  expect(stderr).toContain('── show ──');
  expect(stderr).not.toContain('Xw84LmPb51');
});
