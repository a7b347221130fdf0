import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { attach, createSharedSandbox } from './attach.ts';
import {
  commandCompleted,
  commandStarted,
  named,
  primary,
  readCapture,
  threadClosed,
  turnCompleted,
  turnStarted,
} from './frames.ts';

const options = { seed: 7, numRuns: 40 };
const captures = ['subagent-v1', 'subagent-v2', 'background-command', 'steer-interrupt'];

const anyOrderWithRepeats = (frames) =>
  fc.subarray(frames).chain((repeats) => {
    const all = [...frames, ...repeats];
    return fc.shuffledSubarray(all, { minLength: all.length });
  });

test.each(captures)('neither order nor repeats change what is live: %s', async (name) => {
  const sandbox = await createSharedSandbox();
  const { thread, frames, duringTurn } = readCapture(name);
  for (const part of [duringTurn, frames]) {
    const inOrder = attach(sandbox, thread);
    inOrder.feed(...part);
    const expected = new Set(inOrder.status().tasks);
    const property = fc.property(anyOrderWithRepeats(part), (shuffled) => {
      const worker = attach(sandbox, thread);
      worker.feed(...shuffled);
      expect(new Set(worker.status().tasks)).toEqual(expected);
    });
    await fc.assert(property, options);
  }
});

test.each(captures)('a frame that comes again, however late, appends nothing: %s', async (name) => {
  const sandbox = await createSharedSandbox();
  const { thread, frames } = readCapture(name);
  const seenAndRepeated = fc.integer({ min: 1, max: frames.length }).chain((count) => {
    const seen = frames.slice(0, count);
    return fc.tuple(fc.constant(seen), fc.shuffledSubarray(seen));
  });
  const property = fc.property(seenAndRepeated, ([seen, repeated]) => {
    const worker = attach(sandbox, thread);
    worker.feed(...seen);
    const before = worker.status();
    worker.feed(...repeated);
    expect(worker.status()).toEqual(before);
  });
  await fc.assert(property, options);
});

test('the history, replayed, always gives the roster', async () => {
  const sandbox = await createSharedSandbox('liveSubagents=1');
  const pool = ['a', 'b', primary].flatMap((thread) => [
    named(thread),
    threadClosed(thread),
    ...['1', '2'].flatMap((id) =>
      [turnStarted, turnCompleted, commandStarted, commandCompleted].map((frame) => frame(thread, id)),
    ),
  ]);
  const property = fc.property(fc.array(fc.constantFrom(...pool), { minLength: 20, maxLength: 60 }), (frames) => {
    const worker = attach(sandbox);
    worker.feed(...frames);
    const live = new Set();
    const { events, tasks } = worker.status();
    for (const { type, task } of events) {
      expect(live.delete(task.id)).toBe(type !== 'live');
      if (type === 'live') live.add(task.id);
    }
    expect(live).toEqual(new Set(tasks.map(({ id }) => id)));
    expect(tasks.filter(({ kind }) => kind === 'agent').length).toBeLessThanOrEqual(1);
  });
  await fc.assert(property, options);
});
