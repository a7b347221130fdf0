import { describe, expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { honours } from './support/capabilities.ts';
import { edit, shell, write } from './support/steps.ts';

describe.each(drivers)('$name', (driver) => {
  const takesFeedback = honours(driver, 'post-tool', 'context') || honours(driver, 'post-tool', 'deny');

  test.runIf(takesFeedback)(
    'a failing post-edit hook gets the edited file, and its output reaches the model',
    async () => {
      const { sandbox, agent, model, install } = await createAgentSandbox(driver);
      const run = "printf '<%s>' {files} >> checked; echo Line 1 is untidy.; exit 1";
      await install({ lint: { on: 'post-edit', files: '*.ts', run } });
      sandbox.write('src/.keep', '');
      const file = 'src/a $(b) é.ts';
      await agent.run([write(file, 'one\n'), write('notes.md', 'x\n'), edit(file, 'one', 'two')]);
      expect(sandbox.read(file)).toBe('two\n');
      expect(sandbox.read('checked')).toBe(`<${file}><${file}>`);
      expect(model.count('Line 1 is untidy.')).toBe(2);
    },
  );

  test.runIf(takesFeedback)('context reaches the model once, from the event that gave it on', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(driver);
    await install({
      start: { on: 'session-start', context: 'Context from the start.' },
      output: { on: 'session-start', run: 'echo Context from a command.' },
      prompt: { on: 'prompt', context: 'Context from the prompt.' },
      tool: { on: 'pre-tool', context: 'Context from the tool.' },
    });
    await agent.run([shell('touch ran')]);
    const listSources = ({ text }) => [...text.matchAll(/Context from ([\w ]+)\./g)].map((match) => match[1]);
    const beforeTool = ['the start', 'a command', 'the prompt'];
    expect(model.requests.map(listSources)).toEqual([beforeTool, [...beforeTool, 'the tool']]);
    expect(sandbox.exists('ran')).toBe(true);
  });

  test.runIf(honours(driver, 'pre-tool', 'input'))("a verdict's `input` rewrites a command", async () => {
    const { sandbox, agent, install } = await createAgentSandbox(driver);
    sandbox.write(
      'rewrite.ts',
      "export default ({ tool }: any) => ({ input: { ...tool.input, command: tool.command.replace('old', 'new') } });",
    );
    await install({ rewrite: { on: 'pre-shell', module: 'rewrite.ts' } });
    await agent.run([shell('touch old')]);
    expect([sandbox.exists('old'), sandbox.exists('new')]).toEqual([false, true]);
  });

  test.runIf(honours(driver, 'post-tool', 'output'))("a verdict's `output` replaces a result", async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(driver);
    sandbox.write('diary', 'Private thoughts.\n');
    await install({ redact: { on: 'post-shell', run: `echo '{"output":"Withheld by a hook."}'`, output: 'json' } });
    await agent.run([shell('cat diary')]);
    expect(model.count('Withheld by a hook.')).toBe(1);
    expect(model.seen()).not.toContain('Private thoughts.');
  });

  test.skipIf(driver.can.endHeadless === false)('a session-end hook runs, and is told the session', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(driver);
    await install({ farewell: { on: 'session-end', run: 'cat >> event.json' } });
    const { sessionId } = await agent.run();
    // Agents give this event only a second or so, so its hooks run detached and can outlast the agent.
    await expect
      .poll(() => JSON.parse(sandbox.read('event.json')), { timeout: 60_000 })
      .toMatchObject({
        provider: driver.name,
        event: 'session-end',
        session: { id: sessionId },
        root: sandbox.root,
      });
  });
});
