import { expect, test } from 'vitest';
import { openTerminal } from '../../agents/support/terminal.ts';
import { createRepository, hasProgram } from '../../support/git.ts';

const on = 'pre-commit';

test.runIf(hasProgram('tmux'))(
  'an interactive hook asks on the terminal, alone, and an agent is not asked',
  async () => {
    const repo = await createRepository({
      other: { on, run: 'cp "$OUT/answer" "$OUT/seen"' },
      ask: {
        on,
        interactive: true,
        timeout: '5m',
        run: 'printf "Ship it? "; read answer; echo "$answer" >"$OUT/answer"',
      },
    });
    const commit = 'git commit -q --allow-empty -m Test';
    const script = `${commit}; cp "$OUT/seen" "$OUT/first"; CLAUDE_CODE_SESSION_ID=session-1 ${commit}; echo "Ended $?"; cat`;
    const terminal = await openTerminal(repo, script, /Ship it\?/);
    await terminal.type('yes\n');
    await terminal.shows('Ended 0');
    expect([repo.readNote('first'), repo.readNote('seen')]).toEqual(['yes\n', '\n']);
  },
);

test.runIf(process.platform === 'linux')(
  'a failing tool keeps its colours on a terminal, but not inside a pipeline',
  async () => {
    const repo = await createRepository({
      tool: { on, run: 'node -p 41+1 || true; false' },
      piped: { on, run: 'test "$(node -p 41+1)" = 42' },
    });
    const run = (env) =>
      repo.run('script', ['-qec', 'agenthooks run pre-commit', '/dev/null'], { env: { TERM: 'xterm', ...env } });
    const { stdout } = await run({});
    expect(stdout).toContain('\x1b[33m42\x1b[39m');
    expect(stdout).not.toMatch(/failed after.*piped/);
    expect((await run({ NO_COLOR: '1' })).stdout).toMatch(/^42\r$/m);
  },
);
