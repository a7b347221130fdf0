import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProvider, providers } from '../../src/providers/table.ts';
import { isServed } from '../../src/warm/served-events.ts';
import { projectRoot } from '../support/sandbox.ts';
import { sweep } from '../support/sweep.ts';
import { arrange } from './arrange.ts';

const captured = providers
  .map(({ name }) => name)
  .filter((name) => existsSync(join(projectRoot, 'test/fixtures', name)));
const off = { env: { AGENTHOOKS_WARM: '0' } };

test.each(sweep({ whole: captured, quick: ['gemini'] }))(
  'every captured %s payload gets the same reply warm and cold',
  async (provider) => {
    const { sandbox, observe, fireCold, fire, worker } = await arrange(
      {
        echo: { on: 'pre-shell', command: 'echo', deny: 'No "echo", 100% \\ sûr.' },
        reads: { on: 'pre-read', files: '*.{md,png}', ask: 'Read it?' },
        edits: { on: ['pre-edit', 'post-edit'], files: '*.txt', context: 'Mind the\nline endings.' },
        after: { on: 'post-shell', match: 'h\\w+', context: 'Noted.' },
      },
      { provider },
    );
    for (const name of ['a.txt', 'f.txt', 'sub/g.txt']) sandbox.write(name, '');
    const directory = join(projectRoot, 'test/fixtures', provider);
    const warmReplies = [];
    let toolCalls = 0;
    for (const name of readdirSync(directory).filter((each) => each.endsWith('.json'))) {
      const input = readFileSync(join(directory, name), 'utf8').replaceAll('/home/dev/repo', sandbox.root);
      const { hook_event_name, type } = JSON.parse(input);
      const native = hook_event_name ?? type ?? name.replace(/(-.*)?\.json$/, '');
      const event = findProvider(provider).events[native]?.event;
      // The first call may bring what is shown once: a notice, or context that was held for a prompt.
      if (isServed(event) || event === 'prompt') await fire(input, { native });
      if (isServed(event) && ++toolCalls === 1) await worker.ready();
      const { reply, isWarm } = await observe(input, { native });
      expect(reply, name).toEqual(await fireCold(input, { native, ...off }));
      if (isWarm) warmReplies.push(reply.stdout);
    }
    // Some go cold by design, such as an `ask` that depends on how the agent was started.
    expect(warmReplies.length).toBeGreaterThan(toolCalls / 2);
    expect(new Set(warmReplies).size).toBeGreaterThan(1);
  },
);
