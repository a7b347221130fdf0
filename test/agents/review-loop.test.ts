// Each test is one session of the author, so that the whole loop costs few runs.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { areWorkersGone, driveJobs } from '../support/jobs.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';
import { addAgent } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { refuse, say, shell } from './support/steps.ts';

const detail = '`Array<string> && x` is no type.';
const commit = (file, text, flags) => `echo '${text}' > ${file} && git add ${file} && git commit -q ${flags}`;
const push = 'git push -q --force-with-lease origin topic';

test.for([
  { writer: claude, critic: codex },
  { writer: codex, critic: claude },
])(
  '$writer.name fixes what $critic.name finds, across rewrites, and hears nothing of its failures',
  { timeout: 600_000 },
  async ({ writer, critic }) => {
    const sandbox = await createSandbox();
    const author = await addAgent(sandbox, writer);
    const reviewer = await addAgent(sandbox, critic);
    const review = { on: 'post-commit', agent: critic.name, prompt: 'Review commit {commit} for defects.' };
    await sandbox.install({ providers: [writer.name], use: ['open-findings'], hooks: { review } });
    await sandbox.commitAll();
    await sandbox.git('branch', 'topic');
    sandbox.write('upstream.txt', 'moved on\n');
    await sandbox.commitAll();
    await sandbox.git('init', '-q', '--bare', join(sandbox.base, 'remote.git'));
    await sandbox.git('remote', 'add', 'origin', join(sandbox.base, 'remote.git'));
    await sandbox.git('push', '-q', '--no-verify', 'origin', 'main');
    await sandbox.git('switch', '-q', 'topic');
    Object.assign(sandbox.env, { CLAUDE_CODE_MAX_RETRIES: '1', GIT_EDITOR: 'true' });
    const jobs = driveJobs(sandbox);

    let refusal: number | undefined;
    const judge = ({ text }) => {
      if (refusal) return refuse(refusal);
      // Claude asks again after an answer in words. Its second thoughts must not count.
      if (text.includes('structured-output-enforce')) return say('I have answered.');
      const open = text.match(/(?<=^\{"id":")f-\d+/gm) ?? [];
      const file = ['a.txt', 'b.txt'].find((name) => sandbox.exists(name) && sandbox.read(name).includes('bug'));
      if (file && open.length > 0) return say('PASS');
      const findings = file ? [{ severity: 'high', title: `A bug in ${file}`, file, line: 1, detail }] : [];
      return say(JSON.stringify({ findings, resolved: open }));
    };
    reviewer.model.script(Array(40).fill(judge));

    const json = async (...args) => JSON.parse((await sandbox.agenthooks([...args, '--json'])).stdout);
    const head = () => sandbox.git('rev-parse', 'HEAD');
    const isPushed = async () => (await sandbox.git('ls-remote', 'origin', 'topic')).startsWith(await head());
    /** Once the reviews so far are over, checks how things stand, and then runs the command. */
    const after =
      (check, command?) =>
      async ({ text }) => {
        await waitUntil(() => areWorkersGone(sandbox));
        await check(text);
        return command ? shell(command) : say('finished');
      };
    const heldOnHead = (reviews) => async () => {
      expect(await json('findings')).toMatchObject([{ id: 'f-2', commit: await head() }]);
      expect([await isPushed(), (await jobs.list()).filter(({ usage }) => usage).length]).toEqual([false, reviews]);
    };
    const cleared = async () => expect([await json('findings'), await isPushed()]).toEqual([[], true]);

    const { answer } = await author.run([
      // The push waits for the review.
      shell(`${commit('a.txt', 'bug', '-m First')} && ${push}`),
      after(async (text) => expect([await isPushed(), text.includes('1 open finding')]).toEqual([false, true]), 'true'),
      after(
        async (text) => expect(text).toContain(`a.txt:1: A bug in a.txt\nCommit: ${await head()} "First"\n${detail}`),
        `${commit('a.txt', 'fine', '-m Fix')} && ${push}`,
      ),
      after(cleared, commit('b.txt', 'bug', '-m Second')),
      // Neither a new message nor a new base costs a review.
      after(heldOnHead(3), `git commit -q --amend -m Reworded && ${push}`),
      after(heldOnHead(3), `git rebase -q main && ${push}`),
      after(
        heldOnHead(3),
        `${commit('c.txt', 'more', '--fixup HEAD')} && git rebase -qi --autosquash HEAD~2 && ${push}`,
      ),
      after(heldOnHead(4), `${commit('b.txt', 'fine', '--amend --no-edit')} && ${push}`),
      ...[401, 429].map((status) =>
        after(
          async () => {
            await cleared();
            refusal = status;
          },
          `${commit('c.txt', status, `-m Unseen`)} && ${push} 2>/dev/null`,
        ),
      ),
      after(cleared),
    ]);
    expect(answer).toBe('finished');
    expect((await json('findings', 'list', '--all')).map(({ status }) => status)).toEqual(['resolved', 'resolved']);
    expect([
      author.model.count(detail),
      author.model.count('<agenthooks_message') + author.model.count('<codex_delegation>'),
    ]).toEqual([2, 2]);
    expect(author.model.seen()).not.toMatch(/Refused with|login was refused|Too Many Requests/);
    expect((await jobs.list()).slice(-2)).toMatchObject(
      ['401', '429'].map((status) => ({
        status: 'failed',
        reason: expect.stringContaining(status),
        details: { answer: '' },
      })),
    );
    expect((await sandbox.agenthooks(['status'])).stdout).toMatch(/"Unseen".*401/);
  },
);
