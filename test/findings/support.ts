import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { areWorkersGone, driveJobs } from '../support/jobs.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';

export const asAgent = (session = 'session-1') => ({ env: { CLAUDE_CODE_SESSION_ID: session } });

/** Twelve lines, far enough apart for their edits to merge, with these in place of some, by number. */
export const source = (lines = {}) =>
  Array.from({ length: 12 }, (_, index) => `${lines[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** A repository with a remote, and the README's review hook on the stand-in of `reviewer.mjs`. */
export async function createReviewSandbox({ review = {}, hooks = {}, use = [], files = {} } = {}) {
  const sandbox = await createSandbox();
  const desk = join(sandbox.base, 'desk');
  mkdirSync(desk);
  Object.assign(sandbox.env, { REVIEWER: desk, REVIEWED: sandbox.root, GIT_EDITOR: 'true' });
  // As in Copilot's shell, git does not find a git directory from inside it.
  await sandbox.git('config', '--global', 'safe.bareRepository', 'explicit');
  const jobs = driveJobs(sandbox);
  onTestFinished(() => rmSync(join(desk, 'hold'), { force: true }));
  const config = {
    providers: ['claude'],
    use,
    agents: { critic: { command: process.execPath, fixedArgs: [join(import.meta.dirname, 'reviewer.mjs')] } },
    hooks: { review: { on: 'post-commit', agent: 'critic', prompt: 'Review {commit}.', ...review }, ...hooks },
  };
  await sandbox.install(config);
  for (const [name, content] of Object.entries(files)) sandbox.write(name, content);
  await sandbox.commitAll();
  await sandbox.git('init', '-q', '--bare', join(sandbox.base, 'remote.git'));
  await sandbox.git('remote', 'add', 'origin', join(sandbox.base, 'remote.git'));
  await sandbox.git('push', '-q', '--no-verify', 'origin', 'main');

  const settled = () => waitUntil(() => areWorkersGone(sandbox));
  const json = async (args, options?) => {
    const { stdout, stderr } = await sandbox.agenthooks([...args, '--json'], options);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  };
  /** Commits these files, and does not wait for the review. */
  const startCommit = async (subject, contents = {}, { args = [], ...options } = {}) => {
    for (const [name, content] of Object.entries(contents))
      sandbox.write(join(options.cwd ?? sandbox.root, name), content);
    await sandbox.run('git', ['add', '-A'], options);
    return sandbox.run('git', ['commit', '-q', '-m', subject, ...args], { ...options, reject: true });
  };
  const prompts = () =>
    sandbox.exists(join(desk, 'prompts'))
      ? sandbox
          .read(join(desk, 'prompts'))
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  const createAuthor = (session = 'session-1') => {
    const caller = createCaller(sandbox, 'claude', session);
    return { ...caller, hear: async () => contextOf(await caller.postEdit('a')) };
  };
  return {
    ...sandbox,
    ...{ config, jobs, json, settled, startCommit, prompts, createAuthor },
    async commit(...given) {
      const result = await startCommit(...given);
      await settled();
      return result;
    },
    /** Runs git, and waits for the reviews that it starts. */
    async rewrite(args, options?) {
      const result = await sandbox.run('git', args, options);
      await settled();
      return result;
    },
    head: (revision = 'HEAD') => sandbox.git('rev-parse', revision),
    push: (args = [], options?) =>
      sandbox.run('git', ['push', '-q', 'origin', ...(args.length ? args : ['HEAD'])], options),
    findings: (...args) => json(['findings', 'list', ...args]),
    titles: async (options?) => (await json(['findings'], options)).map(({ title }) => title).sort(),
    /** Writes one of the files that steer the reviewer or, with no text, removes it. */
    steer: (name, text?) => (text === undefined ? rmSync(join(desk, name)) : sandbox.write(join(desk, name), text)),
    asked: (count) => waitUntil(() => prompts().length >= count),
  };
}
