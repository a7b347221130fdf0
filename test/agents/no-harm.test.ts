// Each agent's own features work the same with and without `install`, and our hooks run in each, exactly once.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tools } from '../support/tools.ts';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { copilot } from './support/drivers/copilot.ts';
import { openSession } from './support/opencode-server.ts';
import { hold, native, shell, subagent } from './support/steps.ts';

const note = (text) => `echo ${text} >> "$HOME/notes"`;
const hooks = {
  guard: { on: 'pre-shell', command: 'touch', run: `${note('denied')}; exit 1` },
  judge: { on: 'pre-shell', command: 'git add', run: note('judged') },
  gate: { on: 'pre-commit', run: note('gated') },
};
const notesOfOneWork = 'denied\njudged\ngated\n';

/** One guarded command, then a commit whose subject is the directory that the agent is in. */
const listWork = (name) => [
  shell('touch guarded'),
  shell(`pwd -P > ${name} && git add ${name}`),
  shell(`git commit -q -F ${name} && git log -1 --format=%s >> "$HOME/commits"; ls guarded >> "$HOME/touched"`),
];

/** The parent's turn lasts until its child has done the work. */
async function delegate(agent, start, options?) {
  const [parent, child] = [hold(), hold()];
  const turn = agent.run([start('Do the child task.', [...listWork('child'), child.step]), parent.step], options);
  await Promise.race([child.reached, turn]);
  child.release();
  parent.release();
  return turn;
}

async function addWorktree(sandbox) {
  await sandbox.git('worktree', 'add', '-q', '../linked');
  return sandbox.path('../linked');
}

const commonFeatures = [
  {
    feature: 'a start in a subdirectory, then a resume and a subagent there',
    places: [/repo\/sub$/, /repo\/sub$/],
    async use(agent, sandbox) {
      const cwd = sandbox.path('sub');
      const first = await agent.run(listWork('first'), { cwd });
      const second = await delegate(agent, subagent, { cwd, resume: first.sessionId });
      expect(second.sessionId).toBe(first.sessionId);
      return second;
    },
  },
  {
    feature: 'a start in a linked worktree',
    places: [/\/linked$/],
    use: async (agent, sandbox) => agent.run(listWork('work'), { cwd: await addWorktree(sandbox) }),
  },
];

const worktreeFlag = (flags, place) => ({
  feature: '--worktree',
  places: [place],
  use: (agent) => agent.run(listWork('work'), { flags }),
});

const ownFeatures = {
  claude: [
    worktreeFlag(['--worktree', 'x'], /\.claude\/worktrees\/x$/),
    {
      feature: 'EnterWorktree',
      places: [/\.claude\/worktrees\/x$/],
      use: (agent) => agent.run([native({ name: 'EnterWorktree', input: { name: 'x' } }), ...listWork('work')]),
    },
    {
      feature: 'a subagent in a worktree of its own',
      places: [/\.claude\/worktrees\/agent-\w+$/],
      use(agent) {
        const input = { description: 'Child task', prompt: 'Do the child task.', isolation: 'worktree' };
        agent.model.scriptFor(input.prompt, listWork('child'));
        return agent.run([native({ name: 'Agent', input: { ...input, run_in_background: false } })]);
      },
    },
    {
      feature: "a start in a linked worktree's subdirectory",
      places: [/\/linked\/sub$/],
      use: async (agent, sandbox) => agent.run(listWork('work'), { cwd: join(await addWorktree(sandbox), 'sub') }),
    },
  ],
  codex: [worktreeFlag(['--worktree'], /\.codex\/worktrees\/\w+\/repo$/)],
  gemini: [worktreeFlag(['--worktree', 'x'], /\.gemini\/worktrees\/x$/)],
  copilot: [worktreeFlag(['--worktree', 'x'], /repo\.worktrees\/x$/)],
  opencode: [
    {
      feature: 'a worktree that its server makes',
      places: [/opencode\/worktree\/\w+\/x$/],
      async use(agent, sandbox) {
        const { directory } = await (await openSession(sandbox)).addWorktree();
        await waitUntil(() => sandbox.exists(join(directory, 'sub/file')));
        return agent.run(listWork('work'), { cwd: directory });
      },
    },
  ],
};

const states = {
  'not installed': async () => {},
  'installed, and not committed yet': (sandbox, config) => sandbox.install(config),
  // As for a teammate: with the files committed, nothing needs to stand in for them.
  'installed and committed': async (sandbox, config) => {
    await sandbox.install(config);
    await sandbox.commitAll();
    await sandbox.install(config);
  },
};

async function arrange(driver) {
  const context = await createAgentSandbox(driver);
  for (const name of ['notes', 'commits', 'touched']) context.sandbox.write(join(context.sandbox.home, name), '');
  context.sandbox.write('sub/file', '');
  await context.sandbox.commitAll();
  const readLines = (name) => context.sandbox.read(join(context.sandbox.home, name)).split('\n').slice(0, -1);
  return { ...context, readLines, readNotes: () => context.sandbox.read(join(context.sandbox.home, 'notes')) };
}

describe.each(drivers)('$name', (driver) => {
  describe.each([...commonFeatures, ...(ownFeatures[driver.name] ?? [])])('$feature', ({ places, use }) => {
    test.for(Object.keys(states))('%s', async (state) => {
      const { sandbox, agent, readLines, readNotes } = await arrange(driver);
      await states[state](sandbox, { providers: [driver.name], hooks });
      const isInstalled = state !== 'not installed';

      const turn = await use(agent, sandbox);

      expect(turn, turn.output).toMatchObject({ exitCode: 0, answer: 'done' });
      expect(readLines('commits'), turn.output).toEqual(places.map((place) => expect.stringMatching(place)));
      expect(readLines('touched')).toHaveLength(isInstalled ? 0 : places.length);
      expect(readNotes()).toBe(isInstalled ? notesOfOneWork.repeat(places.length) : '');
    });
  });
});

test.for(ownFeatures.claude.slice(0, 3))('claude: $feature, behind a core.hooksPath', async ({ use }) => {
  const { sandbox, agent, install, readNotes } = await arrange(claude);
  sandbox.write('.githooks/pre-commit', `#!/bin/sh\n${note('theirs')}\n`, 0o755);
  await sandbox.commitAll();
  await sandbox.git('config', 'core.hooksPath', '.githooks');
  await install(hooks);
  const turn = await use(agent, sandbox);
  expect(readNotes(), turn.output).toBe(`${notesOfOneWork}theirs\n`);
});

test.runIf(tools.husky)('claude: --worktree, beside husky', async () => {
  const { sandbox, agent, install, readNotes } = await arrange(claude);
  sandbox.write('.husky/pre-commit', 'true\n');
  await sandbox.run('node', [tools.husky], { reject: true });
  await sandbox.commitAll();
  await install(hooks);
  const turn = await agent.run(listWork('work'), { flags: ['--worktree', 'x'] });
  expect(readNotes(), turn.output).toBe(notesOfOneWork);
});

test('claude: --worktree is guarded when it branches from a remote that has not had the config yet', async () => {
  const { sandbox, agent, install, readNotes } = await arrange(claude);
  await sandbox.git('clone', '-q', '--bare', '.', '../origin');
  await sandbox.git('remote', 'add', '-f', '-m', 'main', 'origin', sandbox.path('../origin'));
  await install(hooks);
  await sandbox.commitAll();
  await agent.run(listWork('work'), { flags: ['--worktree', 'x'] });
  expect(sandbox.exists('.claude/worktrees/x/agenthooks.yaml')).toBe(false);
  expect(readNotes()).toBe(notesOfOneWork);
});

test.for([
  { place: 'a worktree of a bare repository', git: ['-C', '../bare', 'worktree', 'add', '-q', '../place'] },
  { place: 'a folder without git', git: ['version'] },
])('claude: a start in a subdirectory of $place is guarded once', async ({ git }) => {
  const { sandbox, agent, readNotes } = await arrange(claude);
  await sandbox.git('clone', '-q', '--bare', '.', '../bare');
  await sandbox.git(...git);
  sandbox.write('../place/sub/file', '');
  sandbox.write('../place/agenthooks.yaml', JSON.stringify({ providers: 'claude', hooks: { guard: hooks.guard } }));
  await sandbox.agenthooks(['install'], { cwd: sandbox.path('../place'), reject: true });
  for (const start of ['sub', '.'])
    await agent.run([shell('touch guarded')], { cwd: sandbox.path(`../place/${start}`) });
  expect(readNotes()).toBe('denied\ndenied\n');
});

test("copilot: Claude's entries and their local copies run each hook once, also for a local hook on every tool", async () => {
  const { sandbox, agent, readNotes } = await arrange(copilot);
  const mine = { on: 'post-tool', run: note('mine') };
  sandbox.write('agenthooks.local.yaml', JSON.stringify({ hooks: { mine } }));
  const on = ['session-start', 'pre-shell', 'post-edit', 'stop'];
  await sandbox.install({ providers: 'claude', hooks: { ours: { on, run: note('ours') } } });
  await agent.run([shell('true')]);
  expect(readNotes()).toBe('ours\nours\nmine\nours\n');
});
