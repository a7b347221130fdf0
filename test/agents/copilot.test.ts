import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRelay } from '../relay/support/relay.ts';
import { driveJobs } from '../support/jobs.ts';
import { executable } from '../support/sandbox.ts';
import { createAgentSandbox } from './support/agents.ts';
import { copilot } from './support/drivers/copilot.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { hold, mcp, read, say, shell, subagent, write } from './support/steps.ts';
import { openTerminal } from './support/terminal.ts';

const events = ['session-start', 'prompt', 'pre-shell', 'post-shell', 'pre-edit', 'post-edit', 'stop'];
const hooks = {
  ...Object.fromEntries(events.map((on) => [on, { on, run: `echo ${on} >> ../log` }])),
  guard: { on: 'pre-shell', command: 'touch denied', deny: 'Not that file.' },
  note: { on: ['session-start', 'post-edit'], context: 'A note from a hook.' },
};

describe("copilot, which also runs Claude's entries", () => {
  const dropOwnCoverage = (sandbox) => {
    const path = '.github/hooks/agenthooks.json';
    const file = JSON.parse(sandbox.read(path));
    file.hooks.preToolUse[0].matcher = 'bash';
    delete file.hooks.agentStop;
    sandbox.write(path, JSON.stringify(file));
  };

  test.for([
    { entries: 'both entries', providers: ['claude', 'copilot'] },
    { entries: "only Claude's entries", providers: ['claude'] },
    {
      entries: 'own entries that lack an event and a tool',
      providers: ['claude', 'copilot'],
      arrange: dropOwnCoverage,
    },
  ])('runs each hook once with $entries', async ({ providers, arrange }) => {
    const { sandbox, agent, model } = await createAgentSandbox(copilot);
    await sandbox.install({ providers, hooks });
    arrange?.(sandbox);
    const { sessionId } = await agent.run([shell('true'), write('a.txt', 'x'), shell('touch denied')]);
    expect(sandbox.read('../log').trim().split('\n')).toEqual([...events.slice(0, -1), 'pre-shell', 'stop']);
    expect([sandbox.exists('denied'), model.count('Not that file.'), model.count('A note from a hook.')]).toEqual([
      false,
      1,
      2,
    ]);
    const { stdout } = await sandbox.agenthooks(['session', 'list', '--all', '--json']);
    expect(JSON.parse(stdout)).toMatchObject([{ provider: 'copilot', id: sessionId }]);
  });

  test('rewrites a command once', async () => {
    const { sandbox, agent } = await createAgentSandbox(copilot);
    sandbox.write(
      'more.ts',
      "export default ({ tool }: any) => ({ input: { ...tool.input, command: tool.command + ' more' } });",
    );
    await sandbox.install({
      providers: ['claude', 'copilot'],
      hooks: { more: { on: 'pre-shell', module: 'more.ts' } },
    });
    await agent.run([shell('echo > out')]);
    expect(sandbox.read('out')).toBe('more\n');
  });

  test('blocks no tool of a teammate without agenthooks', async () => {
    const author = await createAgentSandbox(copilot);
    await author.sandbox.install({
      providers: ['claude', 'copilot'],
      mcp: true,
      hooks: { all: { on: ['pre-tool', 'permission'], deny: 'No.' } },
    });
    await author.sandbox.commitAll();
    const { sandbox, agent } = await createAgentSandbox(copilot);
    sandbox.env.PATH = sandbox.env.PATH.replace(`${dirname(executable)}:`, '');
    await sandbox.git('pull', '-q', author.sandbox.root);
    const { exitCode } = await agent.run([shell('touch ran')]);
    expect([exitCode, sandbox.exists('ran'), sandbox.exists(sandbox.state)]).toEqual([0, true, false]);
    // The same files do block once an entry fails, so Copilot did run them.
    sandbox.write(`${sandbox.state}/launcher`, 'exit 1');
    await agent.run([shell('touch blocked')]);
    expect(sandbox.exists('blocked')).toBe(false);
  });
});

describe('copilot', () => {
  test('honours a permission verdict, feedback on a failed tool, and context and a gate for a subagent', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(copilot);
    await install({
      permit: { on: 'permission', command: 'touch denied', deny: 'Not permitted.' },
      failed: { on: 'tool-error', tool: 'read', context: 'Mind the path.' },
      brief: { on: 'subagent-start', context: 'A brief for the child.' },
      gate: { on: 'subagent-stop', run: 'test -e ../gated || { touch ../gated; echo Child, go on.; exit 1; }' },
    });
    await agent.run([shell('touch denied'), read('missing.txt'), subagent('Look around.')]);
    expect(sandbox.exists('denied')).toBe(false);
    for (const text of ['Not permitted.', 'Mind the path.', 'A brief for the child.', 'Child, go on.']) {
      expect(model.seen().includes(text), text).toBe(true);
    }
  });

  test('`allow` runs a command that nobody would approve', async () => {
    const { sandbox, model, install } = await createAgentSandbox(copilot);
    const allow = (on, command) => ({ on, command, run: `echo '{"decision":"allow"}'`, output: 'json' });
    await install({ early: allow('pre-shell', 'touch early'), late: allow('permission', 'touch late') });
    const names = ['early', 'late', 'other'];
    model.script(names.map((name) => shell(`touch ${name}`)));
    await sandbox.run('copilot', ['-p', 'Go.']);
    expect(names.filter(sandbox.exists)).toEqual(['early', 'late']);
  });

  test("gives a subagent's commit to the conversation", async () => {
    const { sandbox, agent, install } = await createAgentSandbox(copilot);
    await install({ review: { on: 'post-commit', async: true, run: 'true' } });
    const { settled } = driveJobs(sandbox);
    const child = hold();
    const turn = agent.run([subagent('Commit.', [shell('git add -A && git commit -m Change'), child.step])]);
    await child.reached;
    child.release();
    const { sessionId } = await turn;
    expect(await settled('bash-1')).toMatchObject({ target: `copilot:${sessionId}` });
  });

  test('attributes a call to the server with the longest name, which a launch flag added', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(copilot, { mcpServers: { my: shoutServer } });
    await install({ record: { on: 'pre-tool', tool: 'mcp:my-demo/shout-text', run: 'cat > seen.json' } });
    const server = { ...shoutServer, args: [...shoutServer.args, '--token', 'S3CRET'] };
    const flags = ['--additional-mcp-config', JSON.stringify({ mcpServers: { 'my-demo': server } })];
    await agent.run([mcp('my-demo', 'shout-text', { text: 'x' })], { flags });
    expect(JSON.parse(sandbox.read('seen.json')).tool.mcp).toEqual({
      server: 'my-demo',
      tool: 'shout-text',
      command: expect.stringMatching(/--token \*\*\*$/),
    });
  });

  test('has the job tools that `mcp: true` registers', async () => {
    const { sandbox, agent, model } = await createAgentSandbox(copilot);
    await sandbox.install({ providers: 'copilot', mcp: true });
    const { settled } = driveJobs(sandbox);
    const { sessionId } = await agent.run([mcp('agenthooks', 'job_start', { command: 'true' })]);
    expect(model.seen()).toContain('bash-1');
    expect(await settled('bash-1')).toMatchObject({ session: `copilot:${sessionId}` });
  });

  test('resumes a closed session with a message, and grants that turn no tool', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(copilot);
    await install({});
    const { sessionId } = await agent.run([say('The first answer.')]);
    const relay = createRelay(sandbox);
    model.script([shell('touch unattended')]);
    await relay.json(['relay', 'send', 'A late result.', '--session', sessionId]);
    await relay.reaches('completed');
    expect([model.count('The first answer.'), model.count('A late result.')]).toEqual([1, 1]);
    expect([model.requests.length, sandbox.exists('unattended')]).toEqual([3, false]);
  });

  test('shows the person a message, and asks them', async () => {
    const { sandbox, model, install } = await createAgentSandbox(copilot);
    await install({
      tell: { on: 'prompt', run: `echo '{"message":"For the person."}'`, output: 'json' },
      check: { on: 'pre-shell', ask: 'Is this wise?' },
    });
    model.script([shell('touch asked')]);
    const terminal = await openTerminal(sandbox, 'copilot --allow-all-tools -i Go.');
    await terminal.shows('For the person.');
    await terminal.shows('Is this wise?');
    expect([model.seen().includes('For the person.'), sandbox.exists('asked')]).toEqual([false, false]);
  });
});
