import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { read, say, shell, write } from './support/steps.ts';

async function setUp(driver) {
  const { sandbox, ...rest } = await createAgentSandbox(driver);
  await sandbox.commitAll();
  return { sandbox: withDispatch(sandbox), ...rest };
}

describe.each([claude, codex, gemini, opencode])('$name', (driver) => {
  const { name } = driver;

  test('a dispatch edits a file, shows its steps, and ends with its answer', async () => {
    const { sandbox, model } = await setUp(driver);
    model.script([write(sandbox.path('made.txt'), 'made\n'), say('I made it.')]);
    const { stdout, stderr, exitCode } = await sandbox.dispatch([name, 'Make a file.', '--output', 'out/answer.md']);
    expect(exitCode, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/\[session [\w-]+\]\n(.*\n)*› \w+ .*made\.txt\nI made it\.$/);
    expect([sandbox.read('made.txt'), sandbox.read('out/answer.md')]).toEqual(['made\n', 'I made it.']);
    expect(sandbox.listRuns()).toEqual([]);
  });

  test('a read-only dispatch gets its diff, can read and cannot write, and its answer lands at --output', async () => {
    const { sandbox, model } = await setUp(driver);
    await sandbox.git('switch', '-qc', 'topic');
    sandbox.write('a.ts', 'openHandle();\n');
    await sandbox.commitAll();
    sandbox.write('source.txt', 'readable-content');
    const attempts = [write(sandbox.path('edit.txt'), 'x'), shell('touch shell.txt; git branch sneaked')];
    model.script([...attempts, read(sandbox.path('source.txt')), say('Nothing to fix.')]);
    const job = await sandbox.dispatchJson([
      name,
      'Review this branch',
      '--diff',
      'main..HEAD',
      '--read-only',
      '--output',
      'review.md',
    ]);
    expect(model.requests[0].text).toContain('+openHandle();');
    expect(job).toMatchObject({ status: 'done', changedPaths: ['review.md'] });
    expect(sandbox.read('review.md')).toBe('Nothing to fix.');
    expect(await sandbox.git('branch', '--list', 'sneaked')).toBe('');
    expect(model.seen()).toContain('readable-content');
  });

  test('--resume continues the conversation after its home is gone, and can be read-only', async () => {
    const { sandbox, model } = await setUp(driver);
    const first = await sandbox.dispatchJson([name, 'Remember the word heron.']);
    model.script([write(sandbox.path('edit.txt'), 'x'), shell('touch shell.txt'), say('Heron.')]);
    const second = await sandbox.dispatchJson([
      name,
      'Which word?',
      '--resume',
      first.details.sessionId,
      '--read-only',
    ]);
    expect(second).toMatchObject({ status: 'done', changedPaths: [] });
    expect(second.details).toMatchObject({ sessionId: first.details.sessionId, warnings: [] });
    expect(model.requests.at(-1).text).toContain('Remember the word heron.');
  });

  const chosen = { claude: 'claude-opus-4-6', codex: 'gpt-5.5' }[name];

  test.runIf(chosen)('the model and a budget reach the request', async () => {
    const { sandbox, model } = await setUp(driver);
    await sandbox.dispatch([name, 'Hello.', '--model', chosen, '--budget']);
    const { body } = model.requests.at(-1);
    expect([body.model, (body.reasoning ?? body.output_config).effort]).toEqual([chosen, 'low']);
  });

  test('a model that cannot be used fails the job with the reason', async () => {
    const { sandbox, model } = await setUp(driver);
    const configFile = join(sandbox.home, '.codex/config.toml');
    if (sandbox.exists(configFile)) sandbox.write(configFile, sandbox.read(configFile).replace('/v1', '/none'));
    const moved = Object.entries(sandbox.env).map(([key, value]) => [key, value.replace(model.url, '$&/none')]);
    const job = await sandbox.dispatchJson([name, 'Hello.'], { env: Object.fromEntries(moved) });
    expect(job).toMatchObject({ status: 'failed', reason: expect.stringMatching(/404|model|not found/i) });
  });

  test("the user's guards hold in a read-only dispatch, where no stop gate runs", async () => {
    const { sandbox, model } = await setUp(driver);
    const hooks = {
      secrets: { on: 'pre-tool', match: 'secret\\.txt', deny: 'Not that file.' },
      gate: { on: 'stop', run: 'touch gate-ran; exit 1' },
    };
    sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify({ providers: name, hooks }));
    await sandbox.agenthooks(['install', '--user'], { reject: true });
    sandbox.write('secret.txt', 'classified');
    model.script([read(sandbox.path('secret.txt'))]);
    expect((await sandbox.dispatchJson([name, 'Look.', '--read-only'])).status).toBe('done');
    expect(model.seen()).toContain('Not that file');
    expect([model.seen().includes('classified'), sandbox.exists('gate-ran')]).toEqual([false, false]);
  });
});

describe('codex', () => {
  test('it can commit and use TMPDIR, but gets no wider sandbox from the user config, fresh or resumed', async () => {
    const { sandbox, model } = await setUp(codex);
    const escaped = join(sandbox.home, 'escaped');
    let resume = [];
    for (const subject of ['fresh', 'resumed']) {
      model.script([shell(`touch '${escaped}'; touch "$TMPDIR/x" && git commit --allow-empty -m ${subject}`)]);
      resume = ['--resume', (await sandbox.dispatchJson(['codex', 'Commit.', ...resume])).details.sessionId];
      expect([await sandbox.git('log', '-1', '--format=%s'), sandbox.exists(escaped)]).toEqual([subject, false]);
    }
  });

  test("a permissions profile in the user's config does not widen the sandbox either", async () => {
    const { sandbox, model } = await setUp(codex);
    const configFile = join(sandbox.home, '.codex/config.toml');
    const profile = 'default_permissions = ":danger-full-access"';
    sandbox.write(configFile, sandbox.read(configFile).replace(/^sandbox_mode.*/m, profile));
    model.script([shell(`touch inside '${sandbox.home}/escaped'`)]);
    await sandbox.dispatch(['codex', 'Try.']);
    expect([sandbox.exists('inside'), sandbox.exists(join(sandbox.home, 'escaped'))]).toEqual([true, false]);
  });

  test("the user's hooks stay trusted behind a symlinked ~/.codex", async () => {
    const { sandbox, model } = await setUp(codex);
    renameSync(join(sandbox.home, '.codex'), join(sandbox.home, 'dotfiles'));
    symlinkSync('dotfiles', join(sandbox.home, '.codex'));
    const hooks = { guard: { on: 'pre-shell', command: 'touch', deny: 'No touching.' } };
    sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify({ providers: 'codex', hooks }));
    await sandbox.agenthooks(['install', '--user'], { reject: true });
    model.script([shell('touch touched')]);
    await sandbox.dispatch(['codex', 'Go.']);
    expect([sandbox.exists('touched'), model.seen().includes('No touching')]).toEqual([false, true]);
  });

  test('a read-only run writes its result file through staging', async () => {
    const { sandbox, model } = await setUp(codex);
    model.script([
      ({ text }) => shell(`echo findings >'${/\/\S+agent-result\.md/.exec(text)[0]}'`),
      say('See the file.'),
    ]);
    await sandbox.dispatch(['codex', 'Review.', '--read-only', '--result-file', 'result.md', '--output', 'answer.md']);
    expect([sandbox.read('result.md'), sandbox.read('answer.md')]).toEqual(['findings\n', 'See the file.']);
  });

  test('--resume of an unknown thread starts fresh, with a warning', async () => {
    const { sandbox } = await setUp(codex);
    const { stderr, exitCode } = await sandbox.dispatch([
      'codex',
      'Go.',
      '--resume',
      '01a2acef-5c10-7150-b383-e8d26fb5d4ce',
    ]);
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(/no thread "01a2acef.*starts fresh/);
  });

  test("the user's login, model settings and deny rules hold", async () => {
    const { sandbox, model } = await setUp(codex);
    const inHome = (name) => join(sandbox.home, '.codex', name);
    const config = sandbox.read(inHome('config.toml')).replace('name = "scripted"', '$&\nrequires_openai_auth = true');
    sandbox.write(inHome('config.toml'), `model_reasoning_effort = "xhigh"\n${config}`);
    sandbox.write(inHome('auth.json'), JSON.stringify({ OPENAI_API_KEY: 'dummy-stored-key' }));
    sandbox.write(inHome('rules/default.rules'), 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n');
    model.script([shell('touch forbidden.txt')]);
    expect((await sandbox.dispatchJson(['codex', 'Go.'])).status).toBe('done');
    const { body, headers } = model.requests.at(-1);
    expect([headers.authorization, body.reasoning.effort]).toEqual(['Bearer dummy-stored-key', 'xhigh']);
    expect(sandbox.exists('forbidden.txt')).toBe(false);
  });
});

describe('claude', () => {
  test('a read-only run cannot write a result file, so its answer is delivered', async () => {
    const { sandbox, model } = await setUp(claude);
    model.script([say('The findings.')]);
    await sandbox.dispatch(['claude', 'Review.', '--read-only', '--result-file', 'result.md']);
    expect(sandbox.read('result.md')).toBe('The findings.');
  });

  test('permission checks are bypassed only when its configuration asks', async () => {
    const { sandbox, model } = await setUp(claude);
    // Claude refuses to bypass them as root otherwise.
    sandbox.env.IS_SANDBOX = '1';
    for (const bypassPermissions of [false, true]) {
      await sandbox.install({ agents: { claude: { bypassPermissions } } });
      model.script([shell(`node -e "fs.writeFileSync('ran', '')"`)]);
      await sandbox.dispatch(['claude', 'Run it.']);
      expect(sandbox.exists('ran')).toBe(bypassPermissions);
    }
  });

  test('a stored login holds', async () => {
    const { sandbox, model } = await setUp(claude);
    delete sandbox.env.ANTHROPIC_API_KEY;
    const claudeAiOauth = { accessToken: 'dummy-token', expiresAt: Date.now() + 864e5, scopes: ['user:inference'] };
    sandbox.write(join(sandbox.home, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }), 0o600);
    expect((await sandbox.dispatchJson(['claude', 'Hello.'])).status).toBe('done');
    expect(model.requests.at(-1).headers.authorization).toBe('Bearer dummy-token');
  });

  test.each(['.claude', 'moved'])(
    'with its settings in %s, the key helper, model and deny rules hold',
    async (name) => {
      const { sandbox, model } = await setUp(claude);
      const inHome = (...path) => join(sandbox.home, ...path);
      if (name === 'moved') sandbox.env.CLAUDE_CONFIG_DIR = inHome(name);
      const { ANTHROPIC_BASE_URL } = sandbox.env;
      for (const variable of ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']) delete sandbox.env[variable];
      const settings = {
        ...{ model: 'claude-opus-4-6', env: { ANTHROPIC_BASE_URL }, apiKeyHelper: `~/${name}/hooks/key.sh` },
        permissions: { deny: ['Read(./.env)', 'Read(~/work/private/**)'] },
      };
      sandbox.write(inHome(name, 'settings.json'), JSON.stringify(settings));
      sandbox.write(inHome(name, 'hooks/key.sh'), '#!/bin/sh\necho dummy-helper-key\n', 0o755);
      for (const file of ['CLAUDE.md', 'rules/style.md']) sandbox.write(inHome(name, file), 'Speak like a pirate.');
      sandbox.write(
        inHome('work/.claude/settings.json'),
        JSON.stringify({ permissions: { deny: ['Read(~/work/team.key)'] } }),
      );
      const files = {
        '.env': 'classified',
        'private/key': 'classified',
        'team.key': 'classified',
        open: 'public-text',
      };
      for (const [file, content] of Object.entries(files)) sandbox.write(inHome('work', file), content);
      model.script(Object.keys(files).map((file) => read(inHome('work', file))));
      expect((await sandbox.dispatchJson(['claude', 'Read.', '--dir', inHome('work')])).status).toBe('done');
      const { body, headers } = model.requests.at(-1);
      expect([body.model, headers['x-api-key']]).toEqual(['claude-opus-4-6', 'dummy-helper-key']);
      expect(model.seen()).toContain('public-text');
      expect(model.seen().match(/classified|like a pirate/g)).toBeNull();
    },
  );
});
