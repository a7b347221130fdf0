import { existsSync, mkdtempSync, rmSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeFifos } from '../../../src/system/process/output-pipe.ts';
import { drain } from '../../../src/system/process/read-fifo.ts';
import { parseHeading } from '../../../src/warm/request.ts';
import { holdFifo, listSlotFifos, openSlots } from '../../../src/warm/slots.ts';

/** The first slot, driven by `tend` alone, so that each write arrives as a piece of its own. */
function arrange() {
  const directory = mkdtempSync(join(tmpdir(), 'ah-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  makeFifos(listSlotFifos(directory));
  const visits = [];
  const [slot] = openSlots(directory, (visit) => (payload) => visits.push({ ...visit, payload }));
  const claim = join(directory, '0');
  const [requests, replies] = [holdFifo(`${claim}.in`), holdFifo(`${claim}.out`)];
  const write = (bytes) => {
    writeSync(requests, bytes);
    slot.tend();
  };
  const readReplies = () => {
    const chunks = [];
    drain(replies, (chunk) => chunks.push(chunk));
    return Buffer.concat(chunks).toString();
  };
  return { claim, requests, visits, write, readReplies };
}

test('a request is read the same, wherever it is cut', async () => {
  const { claim, visits, write } = arrange();
  const text = fc.string({ unit: 'binary' }).map((each) => each.replaceAll('\0', ''));
  await fc.assert(
    fc.property(text, text, text, fc.integer({ min: 1, max: 40 }), (folder, value, payload, size) => {
      writeFileSync(claim, String(process.pid));
      const request = Buffer.from(`run --provider x\0/${folder}\0SET=${value}\0UNSET\0\0${payload}\0`);
      for (let start = 0; start < request.length; start += size) write(request.subarray(start, start + size));
      const [visit, ...others] = visits.splice(0);
      const variables = new Map(Object.entries({ SET: value, UNSET: undefined }));
      expect(parseHeading(visit.heading)).toEqual({ args: ['run', '--provider', 'x'], cwd: `/${folder}`, variables });
      expect([visit.payload.toString(), others, existsSync(claim)]).toEqual([payload, [], true]);
      write('\n');
      expect(existsSync(claim)).toBe(false);
    }),
    { seed: 1 },
  );
});

test('a payload is read even if the event loop never hears of it', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { claim, requests, visits, write } = arrange();
  writeFileSync(claim, String(process.pid));
  write('run\0/\0\0');
  vi.advanceTimersByTime(1000);
  writeSync(requests, '{}\0');
  vi.advanceTimersByTime(50);
  expect(visits.map(({ payload }) => String(payload))).toEqual(['{}']);
});

test('a reply to a caller whose slot has been freed does not reach the next', () => {
  const { claim, visits, write, readReplies } = arrange();
  writeFileSync(claim, '');
  utimesSync(claim, 0, 0);
  write('first\0/\0\0{}\0');
  writeFileSync(claim, String(process.pid));
  write('second\0/\0\0{}\0');
  for (const { heading, send } of visits) send(parseHeading(heading).args[0]);
  expect([visits.length, readReplies()]).toEqual([2, 'second']);
});
