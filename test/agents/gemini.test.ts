import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { token } from '../support/secrets.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox, endWithTest } from './support/agents.ts';
import { gemini } from './support/drivers/gemini.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { mcp, read, shell, subagent, write } from './support/steps.ts';

describe('gemini', () => {
  test.for([{}, { GITHUB_SHA: 'abc' }])('a guard holds with shell syntax in the state path, under %o', async (env) => {
    const { sandbox, agent, model, install } = await createAgentSandbox(gemini);
    sandbox.env.XDG_STATE_HOME = join(sandbox.base, `it's "$(here)"`);
    await install({ guard: { on: 'pre-shell', command: 'mkdir', deny: 'No folders.' } });
    await agent.run([shell('mkdir refused'), shell('touch allowed')], { env });
    expect([sandbox.exists('refused'), sandbox.exists('allowed'), model.count('No folders.')]).toEqual([
      false,
      true,
      1,
    ]);
  });

  test('a failed tool is a tool-error, and the checks before each request are no compaction', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(gemini);
    await install({
      failed: { on: 'tool-error', context: 'List the folder first.' },
      never: { on: ['post-tool', 'pre-compact'], run: 'touch fired' },
    });
    await agent.run([read('missing')]);
    expect([model.count('List the folder first.'), sandbox.exists('fired')]).toEqual([1, false]);
  });

  test('the built-in guards let one command stage and commit, unless that would take in a token', async () => {
    const { sandbox, agent, model } = await createAgentSandbox(gemini);
    await sandbox.install({ providers: 'gemini', use: ['protect-work', 'protect-secrets', 'protect-hooks'] });
    await sandbox.commitAll();
    sandbox.write('key.ts', token);
    await agent.run([
      shell('echo a > a.ts && git add a.ts && git commit -m Fine'),
      shell('git add . && git commit -m Leak'),
    ]);
    expect(await sandbox.git('log', '-1', '--format=%s')).toBe('Fine');
    expect(model.count('key.ts:1: GitHub token')).toBe(1);
  });

  test('a push is gated, and a commit is reported after it', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(gemini);
    await install({ lint: { on: ['post-commit', 'pre-push'], files: '*.ts', run: '! grep -H BROKEN {files}' } });
    await sandbox.git('init', '-q', '--bare', '../remote');
    await agent.run([shell('echo BROKEN > a.ts && git add . && git commit -m x'), shell('git push ../remote main')]);
    expect([model.count('post-commit failed'), model.count('pre-push failed')]).toEqual([1, 1]);
    expect(await sandbox.git('ls-remote', '../remote')).toBe('');
  });

  test.skipIf(process.platform !== 'linux')(
    'in a terminal, `ask` shows its reason and waits for the answer',
    async () => {
      const { sandbox, model, install } = await createAgentSandbox(gemini);
      await install({
        guard: { on: 'pre-shell', ask: 'Really?' },
        note: { on: 'notification', run: 'touch notified' },
      });
      model.script([shell('touch ran')]);
      const command = 'stty cols 120 rows 50; exec gemini --approval-mode yolo -i Go.';
      const terminal = sandbox.run('script', ['-qec', command, '/dev/null'], { stdin: 'pipe', env: { TERM: 'xterm' } });
      endWithTest(terminal);
      let screen = '';
      terminal.stdout.on('data', (chunk) => {
        screen += chunk;
      });
      await waitUntil(() => screen.includes('Really?') && screen.includes('Allow once') && sandbox.exists('notified'));
      expect(sandbox.exists('ran')).toBe(false);
      terminal.stdin.write('\r');
      await waitUntil(() => sandbox.exists('ran'));
    },
  );

  test("a read-only dispatch holds against the person's own allow rules", async () => {
    const { sandbox, model } = await createAgentSandbox(gemini, { mcpServers: { demo: shoutServer } });
    sandbox.write(
      join(sandbox.home, '.gemini/policies/all.toml'),
      '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\nallowRedirection = true\n',
    );
    await sandbox.commitAll();
    const child = subagent('Touch a file.', [shell('touch child')]);
    model.script([write('edit', 'x'), shell('touch shell'), mcp('demo', 'shout-text', { text: 'quiet' }), child]);
    const job = await withDispatch(sandbox).dispatchJson(['gemini', 'Review.', '--read-only']);
    expect(job).toMatchObject({ status: 'done', changedPaths: [] });
    expect([model.requests.length, model.count('QUIET')]).toEqual([5, 0]);
    model.script([shell('touch allowed')]);
    await withDispatch(sandbox).dispatch(['gemini', 'Go.']);
    expect(sandbox.exists('allowed')).toBe(true);
  });
});
