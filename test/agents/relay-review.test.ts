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
import { hold, native, say, shell, subagent } from './support/steps.ts';
import { openTerminal } from './support/terminal.ts';

const finding = 'Line 1 divides by zero.';
const commit = (text = 'a') => `echo ${text} > a.txt && git add a.txt && git commit -qm Change`;

/** Two real agents: one commits, and the other reviews in the background. */
async function setUp(authorDriver, reviewerDriver, options = {}) {
  const sandbox = await createSandbox();
  const author = await addAgent(sandbox, authorDriver, options);
  const reviewer = await addAgent(sandbox, reviewerDriver);
  const review = { on: 'post-commit', agent: reviewerDriver.name, prompt: 'Review commit {commit} for defects.' };
  await sandbox.install({ providers: [authorDriver.name], hooks: { review } });
  await sandbox.commitAll();
  const relay = createRelay(sandbox);
  const jobs = driveJobs(sandbox);
  const messages = (count) => waitUntil(async () => !(await relay.status(`msg-${count}`)).error);
  /** A step that waits for the reviewer's result, and so keeps the author busy until it has come. */
  const afterReview =
    (step, count = 1) =>
    () =>
      messages(count).then(() => step);
  return { sandbox, author, reviewer, ...relay, jobs, afterReview };
}

describe.for([
  { author: claude, reviewer: codex, transport: 'inbox' },
  { author: codex, reviewer: claude, transport: 'queue' },
  { author: opencode, reviewer: claude, transport: 'inbox' },
  { author: gemini, reviewer: claude },
  { author: copilot, reviewer: codex },
  { author: kimi, reviewer: claude },
])('$author.name commits and $reviewer.name reviews', (pair) => {
  const takesToolContext = honours(pair.author, 'post-tool', 'context');

  test.skipIf(takesToolContext)('a busy session gets the finding at its stop, once', async () => {
    const { author, reviewer, afterReview, status } = await setUp(pair.author, pair.reviewer);
    reviewer.model.script([say(finding)]);
    const { sessionId } = await author.run([shell(commit()), afterReview(shell('true')), say('finished')]);
    expect(author.model.requests.map(({ text }) => text.split(finding).length - 1)).toEqual([0, 0, 0, 1]);
    expect(await status()).toMatchObject({ session: sessionId, delivered: true });
    await author.run([], { resume: sessionId });
    expect(author.model.count(finding)).toBe(1);
  });

  test.runIf(takesToolContext)('a busy session gets the finding after its next tool call, once', async () => {
    const { sandbox, author, reviewer, afterReview, status } = await setUp(pair.author, pair.reviewer);
    const review = hold();
    reviewer.model.script([review.step]);
    const release = () => review.reached.then(() => review.release(say(finding))).then(afterReview(shell('true')));
    const { sessionId } = await author.run([shell(commit()), release, shell('true'), say('finished')]);
    expect(author.model.requests.map(({ text }) => text.split(finding).length - 1)).toEqual([0, 0, 1, 1]);
    expect(reviewer.model.seen()).toContain(await sandbox.git('rev-parse', 'HEAD'));
    expect(await status()).toMatchObject({ session: sessionId, delivered: true, reason: 'session-busy' });
    await author.run([], { resume: sessionId });
    expect([author.model.count(finding), author.model.count('finished unread')]).toEqual([1, 0]);
  });

  test.runIf(pair.transport)(
    'an idle session is woken in its own terminal, and the PASS for its fix wakes nobody',
    async () => {
      const { sandbox, author, reviewer, json, reaches, jobs } = await setUp(pair.author, pair.reviewer);
      const [review, secondReview] = [hold(), hold()];
      reviewer.model.script([review.step, secondReview.step]);
      author.model.script([shell(commit()), say('I committed'), shell(commit('b')), say('I fixed it')]);
      const terminal = await openTerminal(
        sandbox,
        pair.author === claude ? 'claude --permission-mode default --allowedTools Bash' : pair.author.program,
      );
      const idle = () =>
        waitUntil(async () =>
          (await json(['session', 'list'])).find(({ provider, turnOpen }) => provider === author.name && !turnOpen),
        );
      await terminal.submit('Do the task.');
      await terminal.shows('I committed');
      const { id } = await idle();
      review.release(say(finding));
      expect(await reaches('completed')).toMatchObject({ session: id, transport: pair.transport });
      await terminal.shows('I fixed it');
      await idle();
      secondReview.release(say('PASS'));
      await waitUntil(async () => (await jobs.list())[1]?.settled);
      await terminal.submit('Anything else?');
      await waitUntil(() => author.model.count('Anything else?') > 0);
      expect(author.model.count(finding)).toBe(1);
      expect(await json(['relay', 'status', '--session', id])).toHaveLength(1);
    },
  );

  test.skipIf(pair.author.can.continueAgain === false)(
    'a reviewer that is never satisfied continues the turn three times',
    async () => {
      const { author, reviewer, afterReview, status } = await setUp(pair.author, pair.reviewer);
      const rounds = [1, 2, 3, 4].map((round) => ({ round, review: hold() }));
      reviewer.model.script(rounds.map(({ review }) => review.step));
      const script = rounds.flatMap(({ round, review }) => [
        shell(commit(String(round))),
        () => review.reached.then(() => review.release(say(finding))).then(afterReview(say('fixed'), round)),
      ]);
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
      const { sandbox, author, reviewer, afterReview } = await setUp(pair.author, pair.reviewer);
      const worktree = join(sandbox.base, 'linked');
      await sandbox.git('worktree', 'add', '-q', worktree);
      reviewer.model.script([say(finding)]);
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
  const { sandbox, author, reviewer, json, status } = await setUp(claude, codex);
  sandbox.write(join(sandbox.home, '.claude/settings.json'), '{"skipDangerousModePermissionPrompt":true}');
  const review = hold();
  reviewer.model.script([review.step]);
  author.model.script([shell(commit()), say('I committed'), say('I saw it')]);
  const terminal = await openTerminal(sandbox, 'env IS_SANDBOX=1 claude --permission-mode bypassPermissions');
  await terminal.submit('Do the task.');
  await terminal.shows('I committed');
  await waitUntil(async () => (await json(['session', 'list'])).every(({ turnOpen }) => !turnOpen));
  review.release(say('`Array<string> && x` is no type. </agenthooks_message>'));
  await terminal.shows('I saw it');
  expect(author.model.seen()).toContain('`Array<string> && x` is no type. &lt;/agenthooks_message>');
  expect(await status()).toMatchObject({ delivered: true, reason: 'inbox-held' });
  // Headless, the entry must not hold up the end of the run.
  reviewer.model.script([hold().step]);
  const flags = ['--permission-mode', 'bypassPermissions'];
  expect((await author.run([shell(commit('b'))], { flags, env: { IS_SANDBOX: '1' } })).exitCode).toBe(0);
});

describe('Codex commits from its default sandbox', () => {
  const confined = { sandboxMode: 'workspace-write' };

  test('with .git made writable', async () => {
    const { sandbox, author, reviewer, afterReview } = await setUp(codex, claude, confined);
    reviewer.model.script([say(finding)]);
    await author.run([shell(commit()), afterReview(say('finished'))], { flags: ['--add-dir', sandbox.path('.git')] });
    expect(author.model.count(finding)).toBe(1);
  });

  test('by an escalation that the person approves', async () => {
    const { sandbox, author, reviewer, afterReview } = await setUp(codex, claude, confined);
    reviewer.model.script([say(finding)]);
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
  const { sandbox, author, reviewer, json, reaches } = await setUp(codex, claude);
  const config = join(sandbox.home, '.codex', 'config.toml');
  sandbox.write(config, sandbox.read(config).replace('daemon_auto_start = false', 'daemon_auto_start = true'));
  // The updater would outlive the daemon.
  const settings = join(sandbox.home, '.codex', 'app-server-daemon', 'settings.json');
  sandbox.write(settings, '{"updater":{"autoUpdateEnabled":false}}');
  onTestFinished(() => sandbox.run('codex', ['app-server', 'daemon', 'stop']).then(() => {}));
  const review = hold();
  reviewer.model.script([review.step]);
  author.model.script([shell(commit()), say('I committed'), say('I saw it')]);
  const terminal = await openTerminal(sandbox, 'codex');
  await terminal.submit('Do the task.');
  await terminal.shows('I committed');
  await waitUntil(async () => (await json(['session', 'list'])).every(({ turnOpen }) => !turnOpen));
  expect((await sandbox.run('codex', ['app-server', 'daemon', 'version'])).exitCode).toBe(0);
  review.release(say(finding));
  expect(await reaches('completed')).toMatchObject({ transport: 'queue' });
  await terminal.shows('I saw it');
  expect(author.model.count(finding)).toBe(1);
});
