import { expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { say } from './support/steps.ts';

const finding = { severity: 'high', title: 'The handle leaks', file: 'a.ts', line: 1, detail: 'Nothing closes it.' };

test.for(drivers)('$name gets the diff, and gives its findings and what it spent', async ({ name, ...driver }) => {
  const { sandbox, model } = await createAgentSandbox({ name, ...driver });
  await sandbox.install({ hooks: { review: { on: 'post-commit', agent: name, prompt: 'Review {commit}.' } } });
  await sandbox.commitAll();
  model.script([say(JSON.stringify({ findings: [finding], resolved: [] }))]);
  sandbox.write('a.ts', 'openHandle();\n');
  await sandbox.git('add', 'a.ts');
  await sandbox.git('commit', '-qm', 'Open');
  const { usage } = await withDispatch(sandbox).waitForJob('agent-1');
  expect(JSON.parse((await sandbox.agenthooks(['findings', 'show', 'f-1', '--json'])).stdout)).toMatchObject(finding);
  const [{ text, body }, ...later] = model.requests;
  expect([text.includes('+openHandle();'), later]).toEqual([true, []]);
  expect(usage).toEqual(name === 'kimi' ? null : expect.objectContaining({ inputTokens: 1, outputTokens: 1 }));
  if (name === 'claude') {
    expect(body.tools.map((tool) => tool.name)).toContain('StructuredOutput');
    expect(usage.costUsd).toBeGreaterThan(0);
  }
  // OpenAI refuses a strict schema with an optional key.
  if (name === 'codex') {
    const { required, properties, additionalProperties } = body.text.format.schema.properties.findings.items;
    expect([required, properties.line.type, additionalProperties]).toEqual([
      Object.keys(finding),
      ['integer', 'null'],
      false,
    ]);
  }
});
