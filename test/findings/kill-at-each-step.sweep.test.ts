import { join } from 'node:path';
import { expect, test } from 'vitest';
import { queryState } from '../support/database.ts';
import { sweep } from '../support/sweep.ts';
import { asAgent, createReviewSandbox, source } from './support.ts';

// Kills the review's worker at the step that the file `kill-at` numbers: before and after each of its git calls, and
// before and after its reviewer.
const step = `echo >> "$REVIEWER/steps"; [ $(($(wc -l < "$REVIEWER/steps"))) != "$KILL_AT" ] || { touch "$REVIEWER/killed"; kill -9 $PPID $$; }`;
const stepping = (program, isWorkers = 'true') => `#!/bin/sh
${isWorkers} || exec ${program} "$@"
${step}
${program} "$@"; status=$?
${step}
exit $status
`;

test('SIGKILL of the worker at each step leaves its commit reviewed or unreviewed, and its finding told once', async () => {
  const box = await createReviewSandbox({ review: { maxRuns: 1000 } });
  const [bin, desk] = [join(box.base, 'bin'), box.env.REVIEWER];
  // A worker leads a session of its own, and so its process group, which a git hook does not.
  box.write(join(bin, 'git'), stepping('/usr/bin/git', '[ $(ps -o pgid= -p $PPID) = $PPID ]'), 0o755);
  box.write(join(bin, 'critic'), stepping(`'${process.execPath}'`), 0o755);
  box.config.agents.critic.command = join(bin, 'critic');
  await box.install(box.config, ['--yes']);
  await box.commitAll();
  await box.git('push', '-q', '--no-verify', 'origin', 'main');
  const author = box.createAuthor();
  let killAt = 1;
  for (; ; killAt += sweep({ whole: 1, quick: 7 })) {
    const title = `number ${killAt}`;
    await author.prompt();
    box.write(join(desk, 'steps'), '');
    const env = { ...asAgent().env, GIT_EXEC_PATH: bin, KILL_AT: String(killAt) };
    await box.commit(title, { 'a.ts': source({ 2: `high bug ${title}` }) }, { env });
    if (!box.exists(join(desk, 'killed'))) break;
    box.steer('killed');
    const { findings, unreviewed } = await box.json(['status']);
    const isReviewed = findings.some((finding) => finding.title === title);
    expect(
      unreviewed.map(({ subject }) => subject),
      title,
    ).toEqual(isReviewed ? [] : [title]);
    expect([(await author.hear())?.includes(title) ?? false, await author.hear()], title).toEqual([
      isReviewed,
      undefined,
    ]);
    if (!isReviewed) await box.agenthooks(['review', '--retry']);
    expect(await box.titles(), title).toEqual([title]);
  }
  expect(killAt).toBeGreaterThan(20);
});

test("a job's settling, its findings and its message are one transaction", async () => {
  const box = await createReviewSandbox();
  await box.createAuthor().prompt();
  queryState(box.state, "CREATE TRIGGER refuse BEFORE INSERT ON messages BEGIN SELECT raise(ABORT, 'no'); END");
  await box.commit('Add', { 'a.ts': source({ 2: 'high bug lost' }) }, asAgent());
  expect(await box.json(['status'])).toMatchObject({ findings: [], unreviewed: [{ reason: 'its worker vanished' }] });
});
