// The warm worker: one long-lived process that answers tool events, so that a call need not start Node.
import type { Handoff } from '../detach/handoff.ts';
import { debugVariable, type HeldTrace } from '../system/debug.ts';
import { limit, lowerLimit } from '../system/limits.ts';
import { readBuildIdentity } from './address.ts';
import { answerWarm, callLimitMs, loadAhead, type ReadInvocation } from './answer-warm.ts';
import { endMark, replyMark } from './client-script.ts';
import { raiseFence } from './fence.ts';
import { createPremises, leaseMs, type Premises } from './premises.ts';
import { parseHeading } from './request.ts';
import { openSlots, type Visit } from './slots.ts';
import { startWatchdog } from './watchdog.ts';

// Left alone, V8 grows its young generation. Its optimising compilers keep much memory, and make a call no quicker.
const frugalFlags = ['--semi-space-growth-factor=1', '--optimize-for-size', '--no-turbofan', '--no-maglev'];
// Garbage is collected this often, since V8 by itself would wait until the worker's memory had trebled.
const callsPerCollection = 500;

/** Serves calls until it is idle or outdated; those still waiting then go cold. Its payload names the build it is for. */
export async function runWarmWorker({ payload }: Handoff, readInvocation: ReadInvocation): Promise<void> {
  process.getBuiltinModule('node:v8').setFlagsFromString([...frugalFlags, '--expose-gc'].join(' '));
  // Each file that a call looks for and does not find is an error, whose stack nobody reads. A caller that is
  // debugging gets stacks for its own call.
  Error.stackTraceLimit = 0;
  for (const name of ['matchMs', 'storeBusyMs']) lowerLimit(name, callLimitMs());
  const premises = createPremises();
  try {
    await serve(premises, payload.toString(), readInvocation);
  } finally {
    premises.vacate();
  }
}

function serve(premises: Premises, build: string, readInvocation: ReadInvocation): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const variables = new Set(['AGENTHOOKS_HOME', 'HOME', 'XDG_STATE_HOME', debugVariable]);
  const collectGarbage: () => void = process.getBuiltinModule('node:vm').runInNewContext('gc');
  const fence = raiseFence((name) => /^[A-Z_][A-Z\d_]*$/i.test(name) && variables.add(name));
  let [calls, lastCallAt, publishedCount, collectedAt] = [0, Date.now(), 0, 0];
  const publish = (): void => {
    premises.publish([...variables]);
    publishedCount = variables.size;
  };
  // The fence and the transaction belong to the whole process, so nothing may overlap a call.
  let queue = Promise.resolve();
  const enqueue = (task: () => void | Promise<void>): void => {
    queue = queue.then(task);
    queue.catch(reject);
  };
  // Its promise never resolves, so that what is queued behind it is left to go cold.
  const leave = (): Promise<never> => {
    resolve();
    return new Promise(() => {});
  };

  const receive = ({ slot, heading, send }: Visit): ((payload: Buffer) => void) => {
    const caller = parseHeading(heading);
    const ticket = { slot: `${premises.id}.${slot}`, number: ++calls };
    const invocation = readInvocation(caller.args);
    const trace: HeldTrace = [];
    const greet = async (): Promise<void> => {
      if (readBuildIdentity() !== build) return leave();
      lastCallAt = Date.now();
      send(`${ticket.slot}:${ticket.number}\n`);
      if (invocation) invocation.loaded = await loadAhead(caller, trace, fence);
    };
    const answer = async (payload: Buffer): Promise<void> => {
      const isAnswered = invocation && (await answerWarm({ caller, invocation, payload, ticket, trace, send }, fence));
      if (variables.size > publishedCount && premises.isPublished()) publish();
      send(isAnswered ? `${replyMark}\n` : 'cold\n');
      premises.renewLease();
    };
    enqueue(greet);
    return (marked) => enqueue(() => answer(marked.subarray(0, -endMark.length)));
  };
  const slots = openSlots(premises.directory, receive);

  const showLife = startWatchdog(leaseMs());
  const tick = async (): Promise<void> => {
    const isIdle = Date.now() - lastCallAt > limit('warmIdleMs', 15 * 60_000);
    if (isIdle || !premises.isPublished() || readBuildIdentity() !== build) return leave();
    showLife();
    premises.renewLease();
    for (const slot of slots) slot.tend();
    if (calls - collectedAt < callsPerCollection) return;
    collectedAt = calls;
    collectGarbage();
  };
  premises.renewLease();
  publish();
  setInterval(() => enqueue(tick), leaseMs() / 3);
  process.on('SIGTERM', () => enqueue(leave));
  return promise;
}
