import { describe, expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox } from './support/agents.ts';
import { opencode } from './support/drivers/opencode.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { openSession } from './support/opencode-server.ts';
import { hold, mcp, read, say, shell, subagent, write } from './support/steps.ts';

const failsOnce = 'test -e tried || { touch tried; echo Try once more.; exit 1; }';

function recordEvents(sandbox, on) {
  sandbox.write('../events', '');
  const list = () => sandbox.read('../events').split('\n').filter(Boolean).map(JSON.parse);
  return { record: { on, run: `printf '%s\\n' "$(cat)" >> ../events` }, list };
}

describe('opencode', () => {
  test('a continued `run` is one session and one prompt, keeps its agent, and waits for a slow gate', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(opencode);
    const { record, list } = recordEvents(sandbox, ['session-start', 'prompt', 'stop', 'session-end']);
    await install({ record, gate: { on: 'stop', run: `sleep 6; ${failsOnce}` } });
    const turn = await agent.run([say('First.'), say('Second.')], { flags: ['--agent', 'plan'] });
    expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'Second.' });
    await waitUntil(() => list().length >= 5);
    expect(list().map(({ event }) => event)).toEqual(['session-start', 'prompt', 'stop', 'stop', 'session-end']);
    expect(list()[3].raw.session.agent).toBe('plan');
  });

  test("a subagent gets context at its start, and a failing stop sends it back before the parent's turn", async () => {
    const { agent, model, install } = await createAgentSandbox(opencode);
    await install({
      brief: { on: 'subagent-start', context: 'Be brief.' },
      gate: { on: 'subagent-stop', run: failsOnce },
    });
    await agent.run([subagent('Look around.', [say('A draft.'), say('The real report.')])]);
    const [, first, second, parent] = model.requests.map(({ text }) => text);
    expect(first).toContain('Be brief.');
    expect(second).toContain('Try once more.');
    expect(parent).toContain('The real report.');
  });

  test('feedback on a failed tool and on an MCP call reaches the model, and the server is attributed', async () => {
    const server = { ...shoutServer, args: [...shoutServer.args, '--token', 'S3CRET'] };
    const { sandbox, agent, model, install } = await createAgentSandbox(opencode, {
      mcpServers: { 'my.demo': server },
    });
    const { record, list } = recordEvents(sandbox, ['post-tool', 'tool-error']);
    await install({
      record,
      guard: { on: 'pre-shell', deny: 'No.' },
      failed: { on: 'tool-error', context: 'List the folder first.' },
      loud: { on: 'post-tool', tool: 'mcp:my.demo/*', context: 'That was loud.' },
    });
    await agent.run([read('missing'), shell('true'), mcp('my_demo', 'shout-text', { text: 'x' })]);
    expect(model.requests[1].text).toContain('List the folder first.');
    expect([model.count('List the folder first.'), model.count('That was loud.')]).toEqual([1, 1]);
    const command = expect.stringMatching(/--token \*\*\*$/);
    expect(list()).toMatchObject([
      { event: 'tool-error', tool: { class: 'read' } },
      { event: 'post-tool', tool: { mcp: { server: 'my.demo', tool: 'shout-text', command } } },
    ]);
  });

  test('an open session is continued by its stop gate, and woken by a message in the mode it was in', async () => {
    const { sandbox, model, install } = await createAgentSandbox(opencode);
    const { record, list } = recordEvents(sandbox, 'stop');
    await install({ record, gate: { on: 'stop', run: failsOnce } });
    const session = await openSession(sandbox);
    await session.prompt('Plan it.', { agent: 'plan' });
    await waitUntil(
      async () => (await sandbox.agenthooks(['log', '--verbose'])).stdout.match(/ stop\b/g)?.length === 2,
    );
    expect(model.count('Try once more.')).toBe(1);

    await sandbox.agenthooks(['relay', 'send', '--session', session.id, 'The build is green.'], { reject: true });
    await waitUntil(() => list().length === 3);
    expect(model.count('The build is green.')).toBe(1);
    expect(list()[2].raw.session.agent).toBe('plan');
    expect((await sandbox.agenthooks(['relay', 'status', '--session', session.id])).stdout).toContain('completed');
    const { inbox } = list()[2].raw.session;
    await session.dispose();
    await waitUntil(() => !sandbox.exists(inbox));
  });

  test('permission hooks answer its prompts, compaction is seen, and an interrupt is no stop', async () => {
    const { sandbox, model, install } = await createAgentSandbox(opencode);
    const { record, list } = recordEvents(sandbox, ['stop', 'pre-compact', 'post-compact', 'opencode:session.error']);
    await install({
      record,
      yes: { on: 'permission', command: 'touch', run: `echo '{"decision":"allow"}'`, output: 'json' },
      no: { on: 'permission', command: 'mkdir', deny: 'No folders.' },
    });
    const session = await openSession(sandbox, { OPENCODE_PERMISSION: '{"bash":"ask"}' });
    const stalled = hold();
    model.script([shell('touch allowed'), shell('mkdir refused'), stalled.step]);
    await session.prompt('Go.');
    expect([sandbox.exists('allowed'), sandbox.exists('refused')]).toEqual([true, false]);
    await waitUntil(() => list().length === 1);

    const turn = session.prompt('Go on.');
    expect((await stalled.reached).text).toContain('No folders.');
    await session.post('abort');
    await turn;
    await waitUntil(() => list().length === 2);
    await session.post('summarize', { providerID: 'scripted', modelID: 'model' });
    await waitUntil(() => list().length >= 4);
    const cutShort = 'opencode:session.error';
    expect(list().map(({ event }) => event)).toEqual([cutShort, cutShort, 'pre-compact', 'post-compact']);
  });

  test("a read-only dispatch holds against the person's own allow rules", async () => {
    const { sandbox, model } = await createAgentSandbox(opencode, { mcpServers: { demo: shoutServer } });
    const permission = { edit: 'allow', bash: 'allow', '*': 'allow' };
    sandbox.write('opencode.json', JSON.stringify({ $schema: 'x', permission, agent: { build: { permission } } }));
    await sandbox.commitAll();
    const child = subagent('Touch a file.', [shell('touch child')]);
    model.script([write('edit', 'x'), shell('touch shell'), mcp('demo', 'shout-text', { text: 'quiet' }), child]);
    const job = await withDispatch(sandbox).dispatchJson(['opencode', 'Review.', '--read-only']);
    expect(job).toMatchObject({ status: 'done', changedPaths: [] });
    expect([model.requests.length, model.count('QUIET')]).toEqual([5, 0]);
  });
});
