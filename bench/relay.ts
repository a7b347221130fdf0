import { execa } from 'execa';
import type { Finding } from './measure.ts';
import { createScratch, executable, type Scratch } from './scratch.ts';

const sessionCount = 20;
const messageCount = 1000;
const senderCount = 8;

export async function benchRelay(): Promise<Finding[]> {
  return [await measureMisdeliveries()];
}

/** Senders and drains are all separate processes at once, and each session is drained by two of them. */
async function measureMisdeliveries(): Promise<Finding> {
  const scratch = createScratch({ providers: ['claude'], hooks: {} });
  const sessions = Array.from({ length: sessionCount }, (_, index) => `session-${index}`);
  for (const session of sessions) await fireHook(scratch, session, 'UserPromptSubmit');
  const startedAt = Date.now();
  const arrivals: { number: number; session: string }[] = [];
  const drain = async (session: string): Promise<number> => {
    const found = [...(await fireHook(scratch, session, 'PostToolUse')).matchAll(/letter (\d+)\./g)];
    arrivals.push(...found.map(([, number]) => ({ number: Number(number), session })));
    return found.length;
  };
  let sent = 0;
  const send = async (): Promise<void> => {
    while (sent < messageCount) {
      const number = sent++;
      await call(scratch, ['relay', 'send', `letter ${number}.`, '--session', `session-${number % sessionCount}`]);
    }
  };
  const keepDraining = async (): Promise<void> => {
    for (let turn = 0; sent < messageCount; turn++) {
      const session = `session-${turn % sessionCount}`;
      await Promise.all([drain(session), drain(session)]);
    }
  };
  await Promise.all([...Array.from({ length: senderCount }, send), keepDraining(), keepDraining()]);
  const whileSending = arrivals.length;
  for (const session of sessions) while ((await drain(session)) > 0);

  const distinct = new Set(arrivals.map(({ number }) => number)).size;
  const [lost, repeated] = [messageCount - distinct, arrivals.length - distinct];
  const misrouted = arrivals.filter(({ number, session }) => sessions[number % sessionCount] !== session).length;
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  return {
    name: `${messageCount} messages to ${sessionCount} sessions, delivered wrongly`,
    value: lost + repeated + misrouted,
    target: 0,
    unit: '',
    detail: `${lost} lost, ${repeated} repeated, ${misrouted} misrouted; ${whileSending} drained during sending; ${seconds} s`,
  };
}

function fireHook(scratch: Scratch, session: string, native: string): Promise<string> {
  const tool = native === 'PostToolUse' && { tool_name: 'Bash', tool_input: { command: 'true' } };
  const payload = { session_id: session, cwd: scratch.root, hook_event_name: native, ...tool };
  return call(scratch, ['run', '--provider', 'claude'], JSON.stringify(payload));
}

async function call({ root, env }: Scratch, args: readonly string[], input = ''): Promise<string> {
  return (await execa(executable, args, { cwd: root, env, extendEnv: false, input })).stdout;
}
