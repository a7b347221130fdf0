import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openTerminal } from '../../agents/support/terminal.ts';
import { createReviewSandbox } from '../../findings/support.ts';
import { createCaller } from '../../support/agent-events.ts';
import { hasProgram } from '../../support/git.ts';
import { waitUntil } from '../../support/waiting.ts';

/** A busy session with a subagent, a denial and a finding, and an idle session in a second worktree. */
async function arrange() {
  const sandbox = await createReviewSandbox({ hooks: { push: { on: 'pre-shell', command: 'git push', deny: 'No.' } } });
  const other = join(sandbox.home, 'other\x1b[2J');
  await sandbox.git('worktree', 'add', '-q', '-b', 'side', other);
  await sandbox.commit('Add a', { 'a.txt': 'high bug 合計が割引を無視している、とても長い題名です\n' });
  const busy = createCaller(sandbox, 'claude', 'first');
  await busy.prompt();
  const subagent = { agent_id: 'a1', agent_type: 'Explore', transcript_path: join(sandbox.home, 'first.jsonl') };
  await busy.send('SubagentStart', subagent);
  sandbox.write(join(sandbox.home, 'first/subagents/agent-a1.meta.json'), '{"description":"Find slow queries"}');
  await busy.shell('git push origin main');
  await createCaller(sandbox, 'claude', 'second').send('SessionStart', { cwd: other }, { cwd: other });
  return { sandbox, busy, subagent, other };
}

test.runIf(hasProgram('tmux'))('the screen follows the agents and the size, and gives the terminal back', async () => {
  const { sandbox, busy, subagent, other } = await arrange();
  const terminal = await openTerminal(sandbox, '/bin/sh', /[$#]/);
  const watch =
    'before=$(stty -g); agenthooks status --all --watch; echo "exit $? $([ $before = $(stty -g) ] && echo same)"';
  await terminal.type(`${watch}\n`);
  await terminal.shows('2 sessions');
  expect(await terminal.screen()).toMatch(/other\\x1b\[2J {2}side\n {2}idle .* claude second\n/);
  expect(await terminal.screen()).toMatch(
    /repo {2}main\n {2}busy .* claude first\n +└ Find slow queries \(Explore\)\n {2}open +f-1 \(high\) a.txt:1: 合計.*です\n {2}denied .*git push origin main \(No\.\)/,
  );

  await terminal.resize(40, 20);
  await terminal.shows('f-1 (high) a.txt:1: 合計が割引…');
  await terminal.resize(40, 6);
  await terminal.shows('  + 1 subagent, 1 finding, 1 denial');
  expect(await terminal.screen()).toMatch(
    /^agenthooks: .*\n~\/other.*\n {2}idle .*\n.*repo {2}main\n {2}busy .*\n {2}\+ /,
  );

  await terminal.resize(120, 30);
  rmSync(other, { recursive: true });
  await busy.send('SubagentStop', subagent);
  await busy.stop();
  await sandbox.agenthooks(['findings', 'dismiss', 'f-1', '--reason', 'Meant.'], { reject: true });
  await terminal.shows('[2J  removed');
  await waitUntil(async () => !/busy|Explore|f-1/.test(await terminal.screen()));

  for (const key of ['q', 'C-c']) {
    await terminal.press(key);
    await terminal.shows('exit 0 same');
    expect(await terminal.inspect('#{alternate_on} #{cursor_flag} #{wrap_flag}')).toBe('0 1 1');
    await terminal.type(`clear; ${watch}\n`);
    await terminal.shows('2 sessions');
  }
});

test('into a pipe it prints at each change, and asks git only when a finding may have changed', async () => {
  const { sandbox, busy, other } = await arrange();
  const plain = await sandbox.json(['status']);
  const { worktrees, ...here } = await sandbox.json(['status', '--all']);
  expect(here).toEqual(plain);
  expect(worktrees).toMatchObject([
    { root: other, branch: 'side', findings: [], sessions: [{ id: 'second' }] },
    { root: sandbox.root, branch: 'main', findings: [{ id: 'f-1' }], denials: [{ command: 'git push origin main' }] },
  ]);
  expect((await sandbox.agenthooks(['status', '--all'])).stdout).not.toContain('\x1b');

  const trace = join(sandbox.base, 'git-trace');
  const watch = sandbox.agenthooks(['status', '--watch'], { env: { GIT_TRACE: trace } });
  onTestFinished(() => watch.kill() && watch.then(() => undefined));
  let output = '';
  watch.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const deny = async (command) => {
    await busy.shell(command);
    await waitUntil(() => output.includes(command));
  };
  await waitUntil(() => output.includes('f-1'));
  await deny('git push one');
  const before = sandbox.read(trace);
  await deny('git push two');
  expect(sandbox.read(trace)).toBe(before);
  await sandbox.git('reset', '-q', '--hard', 'HEAD~');
  await waitUntil(() => !output.split('── ').at(-1).includes('f-1'));
  expect(output).not.toMatch(/second|\p{Cc}\[/u);
});
