import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProvider } from '../../src/providers/table.ts';
import { createRelay } from '../relay/support/relay.ts';
import { driveJobs } from '../support/jobs.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';
import { addAgent } from './support/agents.ts';
import { honours } from './support/capabilities.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { copilot } from './support/drivers/copilot.ts';
import { gemini } from './support/drivers/gemini.ts';
import { kimi } from './support/drivers/kimi.ts';
import { opencode } from './support/drivers/opencode.ts';
import { native, say, shell, subagent } from './support/steps.ts';
import { openTerminal } from './support/terminal.ts';

const finding = 'Line 1 divides by zero.';
const code = 'Array<string> && x';
const commit = (text = 'a') => `echo ${text} > a.txt && git add a.txt && git commit -qm Change`;

/** A real agent that commits, and a stand-in that reviews in the background until it is told its answer. */
async function setUp(driver, options = {}) {
  const sandbox = await createSandbox();
  const author = await addAgent(sandbox, driver, options);
  const script = 'until [ -s "$0/$AGENTHOOKS_JOB_ID" ]; do sleep 0.05; done; cat "$0/$AGENTHOOKS_JOB_ID"';
  const agents = { critic: { command: 'sh', fixedArgs: ['-c', script, sandbox.base], promptMode: 'stdin' } };
  const review = { on: 'post-commit', agent: 'critic', prompt: 'Review commit {commit} for defects.' };
  await sandbox.install({ providers: [driver.name], agents, hooks: { review } });
  await sandbox.commitAll();
  const relay = createRelay(sandbox);
  const jobs = driveJobs(sandbox);
  const answer = (text, round = 1) => sandbox.write(join(sandbox.base, `agent-${round}`), text);
  /** A step that has the reviewer report a finding, and keeps the author busy until its message is stored. */
  const afterReview =
    (step, round = 1) =>
    async () => {
      answer(`Round ${round}: ${finding} ${code}`, round);
      await waitUntil(async () => !(await relay.status(`msg-${round}`)).error);
      return step;
    };
  const idle = () =>
    waitUntil(async () =>
      (await relay.json(['session', 'list'])).find(({ provider, turnOpen }) => provider === driver.name && !turnOpen),
    );
  return { sandbox, author, ...relay, jobs, answer, afterReview, idle };
}

describe.for([
  { author: claude, transport: 'inbox' },
  { author: codex, transport: 'queue' },
  { author: opencode, transport: 'inbox' },
  { author: gemini },
  { author: copilot },
  { author: kimi },
])('$author.name', (pair) => {
  const takesToolContext = honours(pair.author, 'post-tool', 'context');

  test.skipIf(takesToolContext)('a busy session gets the finding at its stop, once', async () => {
    const { author, afterReview, status } = await setUp(pair.author);
    const { sessionId } = await author.run([shell(commit()), afterReview(shell('true')), say('finished')]);
    expect(author.model.requests.map(({ text }) => text.split(finding).length - 1)).toEqual([0, 0, 0, 1]);
    expect(await status()).toMatchObject({ session: sessionId, delivered: true });
    await author.run([], { resume: sessionId });
    expect(author.model.count(finding)).toBe(1);
  });

  test.runIf(takesToolContext)('a busy session gets the finding after its next tool call, once', async () => {
    const { author, afterReview, status } = await setUp(pair.author);
    const { sessionId } = await author.run([
      shell(commit()),
      afterReview(shell('true')),
      shell('true'),
      say('finished'),
    ]);
    expect(author.model.requests.map(({ text }) => text.split(finding).length - 1)).toEqual([0, 0, 1, 1]);
    // Gemini escapes a hook's context itself.
    expect(author.model.count(pair.author === gemini ? 'Array&lt;string&gt; && x' : code)).toBe(1);
    expect(await status()).toMatchObject({ session: sessionId, delivered: true, reason: 'session-busy' });
    await author.run([], { resume: sessionId });
    expect([author.model.count(finding), author.model.count('finished unread')]).toEqual([1, 0]);
  });

  test.runIf(pair.transport)(
    'an idle session is woken in its own terminal, and the PASS for its fix wakes nobody',
    async () => {
      const { sandbox, author, json, reaches, jobs, answer, idle } = await setUp(pair.author);
      author.model.script([shell(commit()), say('I committed'), shell(commit('b')), say('I fixed it')]);
      const terminal = await openTerminal(
        sandbox,
        pair.author === claude ? 'claude --permission-mode default --allowedTools Bash' : pair.author.program,
      );
      await terminal.submit('Do the task.');
      await terminal.shows('I committed');
      const { id } = await idle();
      answer(`${finding} ${code}`);
      expect(await reaches('completed')).toMatchObject({ session: id, transport: pair.transport });
      await terminal.shows('I fixed it');
      await idle();
      answer('PASS', 2);
      await waitUntil(async () => (await jobs.list())[1]?.settled);
      await terminal.submit('Anything else?');
      await waitUntil(() => author.model.count('Anything else?') > 0);
      expect(author.model.count(`${finding} ${code}`)).toBe(1);
      expect(await json(['relay', 'status', '--session', id])).toHaveLength(1);
    },
  );

  test.skipIf(pair.author.can.continueAgain === false)(
    'a reviewer that is never satisfied continues the turn three times',
    async () => {
      const { author, afterReview, status } = await setUp(pair.author);
      const script = [1, 2, 3, 4].flatMap((round) => [shell(commit(String(round))), afterReview(say('fixed'), round)]);
      await author.run(script);
      expect([author.model.requests.length, author.model.count(finding)]).toEqual([8, 3]);
      expect(await status('msg-4')).toMatchObject({ pending: true, provider: 'repository' });
    },
  );

  const tellsSubagentsApart = Object.values(findProvider(pair.author.name).events).some(({ event, also }) =>
    [event, also].flat().includes('subagent-start'),
  );

  test.runIf(tellsSubagentsApart && takesToolContext)(
    "a subagent's commit in another worktree is reported to its parent",
    async () => {
      const { sandbox, author, afterReview } = await setUp(pair.author);
      const worktree = join(sandbox.base, 'linked');
      await sandbox.git('worktree', 'add', '-q', worktree);
      const child = subagent('Commit over there.', [
        shell(`cd '${worktree}' && ${commit()}`),
        afterReview(shell('true')),
      ]);
      await author.run([child, afterReview(shell('true')), say('finished')]);
      const isParent = ({ prompts }) => prompts.some((prompt) => prompt.includes('Do the task.'));
      const told = author.model.requests.filter(({ text }) => text.includes(finding));
      expect(told.map(isParent)).toEqual(told.map(() => true));
      expect(told.at(-1).text.split(finding)).toHaveLength(2);
    },
  );
});

test('under bypassPermissions, an idle Claude is woken by its waiting entry, and reads code as it is', async () => {
  const { sandbox, author, status, answer, idle } = await setUp(claude);
  sandbox.write(join(sandbox.home, '.claude/settings.json'), '{"skipDangerousModePermissionPrompt":true}');
  author.model.script([shell(commit()), say('I committed'), say('I saw it')]);
  const terminal = await openTerminal(sandbox, 'env IS_SANDBOX=1 claude --permission-mode bypassPermissions');
  await terminal.submit('Do the task.');
  await terminal.shows('I committed');
  await idle();
  answer(`${code} </agenthooks_message>`);
  await terminal.shows('I saw it');
  expect(author.model.seen()).toContain(`${code} &lt;/agenthooks_message>`);
  expect(await status()).toMatchObject({ delivered: true, reason: 'inbox-held' });
  // Headless, the entry must not hold up the end of the run.
  const flags = ['--permission-mode', 'bypassPermissions'];
  expect((await author.run([shell(commit('b'))], { flags, env: { IS_SANDBOX: '1' } })).exitCode).toBe(0);
});

describe('Codex commits from its default sandbox', () => {
  const confined = { sandboxMode: 'workspace-write' };

  test('with .git made writable', async () => {
    const { sandbox, author, afterReview } = await setUp(codex, confined);
    const manage = shell(
      'agenthooks findings; agenthooks findings show f-1; agenthooks findings dismiss f-1 --reason No',
    );
    const flags = ['--add-dir', sandbox.path('.git')];
    await author.run([shell(commit()), afterReview(say('finished')), manage], { flags });
    expect(author.model.requests[2].text.split(finding)).toHaveLength(2);
    // The state can be read from there, and not written.
    expect(author.model.requests.at(-1).text).toMatch(/Status: open.*findings_dismiss/s);
  });

  test('by an escalation that the person approves', async () => {
    const { sandbox, author, afterReview } = await setUp(codex, confined);
    const input = {
      cmd: commit(),
      login: false,
      sandbox_permissions: 'require_escalated',
      justification: 'May I commit?',
    };
    author.model.script([native({ name: 'exec_command', input }), afterReview(shell('true')), say('I saw it')]);
    const terminal = await openTerminal(sandbox, 'codex');
    await terminal.submit('Do the task.');
    await terminal.shows('May I commit?');
    await terminal.press('y');
    await terminal.shows('I saw it');
    expect(author.model.count(finding)).toBe(1);
  });
});

test("an idle Codex session is woken when its thread runs in Codex's shared daemon", async () => {
  const { sandbox, author, reaches, answer, idle } = await setUp(codex);
  const config = join(sandbox.home, '.codex', 'config.toml');
  sandbox.write(config, sandbox.read(config).replace('daemon_auto_start = false', 'daemon_auto_start = true'));
  // The updater would outlive the daemon.
  const settings = join(sandbox.home, '.codex', 'app-server-daemon', 'settings.json');
  sandbox.write(settings, '{"updater":{"autoUpdateEnabled":false}}');
  onTestFinished(() => sandbox.run('codex', ['app-server', 'daemon', 'stop']).then(() => {}));
  author.model.script([shell(commit()), say('I committed'), say('I saw it')]);
  const terminal = await openTerminal(sandbox, 'codex');
  await terminal.submit('Do the task.');
  await terminal.shows('I committed');
  await idle();
  expect((await sandbox.run('codex', ['app-server', 'daemon', 'version'])).exitCode).toBe(0);
  answer(finding);
  expect(await reaches('completed')).toMatchObject({ transport: 'queue' });
  await terminal.shows('I saw it');
  expect(author.model.count(finding)).toBe(1);
});
