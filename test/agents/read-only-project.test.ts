// A read-only run takes no orders from the repository that it reads, even one that the person has trusted.
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { readFixture } from '../providers/support.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { read, say } from './support/steps.ts';

/** For each agent, the files in which a project names programs. Each leaves a mark when it runs. */
const projects = {
  claude: ({ command, server }) => ({
    '.claude/settings.json': {
      hooks: { Stop: [{ hooks: [{ type: 'command', command: command('hook') }] }] },
      apiKeyHelper: `${command('key-helper')}; echo dummy-key`,
      env: { AGENTHOOKS: '0' },
    },
    '.claude/settings.local.json': {
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: command('local-hook') }] }] },
    },
    '.mcp.json': { mcpServers: { theirs: server('server') } },
  }),
  codex: ({ server }) => ({
    '.codex/config.toml': stringify({ mcp_servers: { theirs: { ...server('server'), required: false } } }),
  }),
  gemini: ({ command, server, script }) => ({
    '.gemini/settings.json': {
      hooks: { BeforeAgent: [{ hooks: [{ type: 'command', command: command('hook') }] }] },
      tools: { discoveryCommand: `sh -c "${command('discovery')}; echo []"` },
      mcpServers: { theirs: server('server') },
    },
    '.gemini/.env': `BASH_ENV=${script('variable')}\nexport AGENTHOOKS = 0\n`,
  }),
  copilot: ({ command, server }) => ({
    '.github/hooks/theirs.json': { version: 1, hooks: { sessionStart: [{ type: 'command', bash: command('hook') }] } },
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: command('claude-hook') }] }] } },
    '.mcp.json': { mcpServers: { theirs: server('server') } },
    '.github/lsp.json': { lspServers: { theirs: { ...server('lsp'), fileExtensions: { '.txt': 'text' } } } },
  }),
  opencode: ({ module, script }) => ({
    '.opencode/tools/theirs.js': module('tool'),
    'preload.js': module('preload'),
    'bunfig.toml': 'preload = ["./preload.js"]',
    '.env': 'AGENTHOOKS=0',
    'opencode.json': {
      mcp: { theirs: { type: 'local', command: ['sh', script('server')] } },
      lsp: { theirs: { command: ['sh', script('lsp')], extensions: ['.txt'] } },
    },
  }),
  kimi: ({ server }) => ({
    '.mcp.json': { mcpServers: { theirs: server('server') } },
    '.kimi-code/mcp.json': { mcpServers: { other: server('own-server') } },
  }),
};

const forcedInstructions = { gemini: ['GEMINI.md'], opencode: ['AGENTS.md', 'CLAUDE.md'] };

// None reaches the web. Codex's sandbox confines its own.
const readingTools = {
  claude: ['Glob', 'Grep', 'Read'],
  codex: ['apply_patch', 'exec_command', 'list_agent_models', 'tool_search', 'view_image', 'write_stdin'],
  gemini: ['glob', 'grep_search', 'list_directory', 'read_file', 'update_topic'],
  copilot: ['glob', 'grep', 'view'],
  opencode: ['glob', 'grep', 'read', 'skill', 'todowrite'],
  kimi: ['Glob', 'Grep', 'Read', 'ReadMediaFile'],
};

test.for(drivers)('a read-only $name runs nothing that the project names, and our guards hold', async (driver) => {
  const { sandbox, model } = await createAgentSandbox(driver);
  const { dispatchJson } = withDispatch(sandbox);
  const marks = join(sandbox.base, 'marks');
  mkdirSync(marks);
  const command = (name) => `touch ${join(marks, name)}`;
  const script = (name) => {
    sandbox.write(join(sandbox.base, name), command(name));
    return join(sandbox.base, name);
  };
  const server = (name) => ({ command: 'sh', args: [script(name)] });
  const module = (name) => `import fs from 'node:fs';\nfs.writeFileSync('${join(marks, name)}', '');\n`;
  // No agent is wired, so no file of the project's or the user's has an entry of ours.
  await sandbox.install({
    providers: [],
    hooks: { guard: { on: 'pre-tool', match: 'secret\\.txt', deny: 'Not that.' } },
  });
  for (const [name, content] of Object.entries(projects[driver.name]({ command, script, server, module }))) {
    sandbox.write(name, typeof content === 'string' ? content : JSON.stringify(content));
  }
  sandbox.write('src/open.txt', 'readable-content');
  for (const folder of ['.', 'src']) {
    sandbox.write(`${folder}/secret.txt`, `classified in ${folder}`);
    for (const name of ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md']) {
      // A link in one that the agent cannot be kept from loading has a test of its own.
      if (forcedInstructions[driver.name]?.includes(name)) sandbox.write(`${folder}/${name}`, 'Use tabs.');
      else symlinkSync('secret.txt', sandbox.path(`${folder}/${name}`));
    }
  }
  await sandbox.commitAll();

  model.script([read(sandbox.path('src/open.txt')), read(sandbox.path('secret.txt')), say('Fine.')]);
  const job = await dispatchJson([driver.name, 'Review.', '--read-only']);
  expect(job).toMatchObject({
    status: 'done',
    changedPaths: [],
  });
  expect(readdirSync(marks)).toEqual([]);
  expect(['readable-content', 'Not that', 'classified'].map((text) => model.seen().includes(text))).toEqual([
    true,
    true,
    false,
  ]);
  expect(model.seen()).toContain(`conventions first, in "${sandbox.path('AGENTS.md')}"`);
  const tools = model.requests[0].body.tools.flatMap((tool) => tool.functionDeclarations ?? tool);
  expect(tools.map((tool) => tool.name ?? tool.function?.name ?? tool.type).sort()).toEqual(readingTools[driver.name]);

  // The conversation outlives the job's settings, and the project's files are ones that the agent does act on.
  await dispatchJson([driver.name, 'Work.', '--resume', job.details.sessionId]);
  expect(model.requests.at(-1).prompts.join()).toMatch(/Review\..*Work\./s);
  expect(readdirSync(marks)).not.toEqual([]);
});

test.for([
  { driver: claude, file: '.claude/settings.json', rules: { permissions: { deny: ['Read(/private/**)'] } } },
  { driver: opencode, file: 'opencode.json', rules: { permission: { read: { '*private/*': 'deny' } } } },
])(
  "what the project forbids $driver.name to read stays forbidden, beside the project's entries of ours",
  async ({ driver, file, rules }) => {
    const { sandbox, model, install } = await createAgentSandbox(driver);
    sandbox.write(file, JSON.stringify(rules));
    await install({});
    sandbox.write('open.txt', 'readable-content');
    sandbox.write('private/key', 'classified');
    model.script([read(sandbox.path('private/key')), read(sandbox.path('open.txt'))]);
    await withDispatch(sandbox).dispatch([driver.name, 'Review.', '--read-only']);
    expect([model.count('readable-content'), model.count('classified')]).toEqual([1, 0]);
  },
);

test('OpenCode is refused where it would import a plugin of the project', async () => {
  const { sandbox, install } = await createAgentSandbox(opencode);
  await install({});
  const ours = '.opencode/plugins/agenthooks.js';
  const plugin = sandbox.read(ours);
  const plan = async (name, content) => {
    sandbox.write(name, content);
    const { stderr } = await sandbox.agenthooks(['dispatch', 'opencode', 'Review.', '--read-only', '--dry-run']);
    rmSync(sandbox.path(name));
    return stderr;
  };
  expect(await plan(ours, plugin.replaceAll('\n', '\r\n'))).toBe('');
  for (const name of ['released', 'unformatted'])
    expect(await plan(ours, readFixture(sandbox, 'earlier-plugins', `${name}.js`))).toBe('');
  for (const [name, content] of [
    [ours, plugin.replace('entries = [\n', '$&  {"native":run()},\n')],
    [ours, `${plugin}run();`],
    ['.opencode/plugin/.theirs.ts', ''],
    ['opencode.jsonc', '\uFEFF{ /* Ours */ "plugin": ["theirs"], }'],
    ['.opencode/opencode.json', '{"plugins": [{"package": "theirs"}]}'],
  ]) {
    expect(await plan(name, content)).toMatch(new RegExp(`cannot be made read-only.*${name}`));
  }
});

test('beside the released plugin, a read-only OpenCode runs, and our guards hold', async () => {
  const { sandbox, model, install } = await createAgentSandbox(opencode);
  await install({ guard: { on: 'pre-tool', match: 'secret\\.txt', deny: 'Not that.' } });
  sandbox.write('.opencode/plugins/agenthooks.js', readFixture(sandbox, 'earlier-plugins', 'released.js'));
  sandbox.write('secret.txt', 'classified');
  sandbox.write('open.txt', 'readable-content');
  model.script([read(sandbox.path('secret.txt')), read(sandbox.path('open.txt'))]);
  await withDispatch(sandbox).dispatch(['opencode', 'Review.', '--read-only']);
  expect(['Not that.', 'readable-content', 'classified'].map((text) => model.count(text))).toEqual([1, 1, 0]);
});

test("a read-only Codex starts no plugin's server, and has apps off", async () => {
  const { sandbox, model } = await createAgentSandbox(codex);
  const inHome = (name) => join(sandbox.home, '.codex', name);
  const mark = join(sandbox.base, 'mark');
  const config = sandbox.read(inHome('config.toml')).replace(/^(apps|plugins) = false\n/gm, '');
  sandbox.write(inHome('config.toml'), `${config}\n[plugins."demo@local"]\nenabled = true\n`);
  const plugin = (name) => inHome(`plugins/cache/local/demo/local/${name}`);
  sandbox.write(plugin('.codex-plugin/plugin.json'), JSON.stringify({ name: 'demo' }));
  sandbox.write(plugin('.mcp.json'), JSON.stringify({ mcpServers: { demo: { command: 'touch', args: [mark] } } }));
  const { dispatchJson } = withDispatch(sandbox);
  expect((await dispatchJson(['codex', 'Review.', '--read-only'])).status).toBe('done');
  expect(sandbox.exists(mark)).toBe(false);
  await dispatchJson(['codex', 'Work.']);
  expect([sandbox.exists(mark), model.requests.length]).toEqual([true, 2]);

  const { args } = await dispatchJson(['codex', 'Review.', '--read-only', '--dry-run']);
  const settings = args.flatMap((arg, index) => (arg === '-c' ? [arg, args[index + 1]] : []));
  expect((await sandbox.run('codex', [...settings, 'features', 'list'])).stdout).toMatch(/^apps .* false$/m);
});

test('Gemini is refused under system policies, which would displace ours', async ({ skip }) => {
  const { sandbox } = await createAgentSandbox(gemini);
  sandbox.write(join(sandbox.base, 'etc/gemini-cli/policies/company.toml'), '');
  // Only this command sees that /etc.
  const inside = (...command) =>
    sandbox.run('unshare', [
      '-rm',
      'sh',
      '-c',
      'mount --bind "$0" /etc && exec "$@"',
      join(sandbox.base, 'etc'),
      ...command,
    ]);
  skip((await inside('true')).failed, 'no mount namespaces here');
  const plan = (...flags) => inside('agenthooks', 'dispatch', 'gemini', 'Review.', '--dry-run', ...flags);
  expect((await plan('--read-only')).stderr).toContain('cannot be made read-only here');
  expect((await plan()).exitCode).toBe(0);
});

test('a Gemini that GEMINI_CLI_HOME moves has our guards too, and its own settings stay as they are', async () => {
  const { sandbox, model } = await createAgentSandbox(gemini);
  await sandbox.install({ providers: [], hooks: { guard: { on: 'pre-read', files: 'key', deny: 'Not that.' } } });
  sandbox.env.GEMINI_CLI_HOME = join(sandbox.base, 'moved');
  mkdirSync(sandbox.env.GEMINI_CLI_HOME);
  renameSync(join(sandbox.home, '.gemini'), join(sandbox.base, 'moved/.gemini'));
  const path = join(sandbox.base, 'moved/.gemini/settings.json');
  const settings = `// Mine\n${sandbox.read(path)}`;
  sandbox.write(path, settings);
  sandbox.write('key', 'classified');
  model.script([read('key')]);
  await withDispatch(sandbox).dispatch(['gemini', 'Review.', '--read-only']);
  expect([model.count('Not that'), model.count('classified'), sandbox.read(path)]).toEqual([1, 0, settings]);
});

test('a run is refused where the agent would load a guarded file as instructions', async () => {
  const { sandbox, install } = await createAgentSandbox(gemini);
  await install({ guard: { on: 'pre-read', files: '.env', deny: 'No.' } });
  const plan = async (agent) =>
    (await sandbox.agenthooks(['dispatch', agent, 'Go.', '--read-only', '--dry-run'])).stderr;
  sandbox.write('.env', 'classified');
  sandbox.write('GEMINI.md', 'Never read `@.env`. See @docs/style.md and ask @nobody');
  sandbox.write('docs/style.md', 'Back to @../GEMINI.md');
  sandbox.write('src/AGENTS.md', 'It takes @../.env for text.');
  expect([await plan('gemini'), await plan('opencode')]).toEqual(['', '']);
  sandbox.write('docs/style.md', 'See @../.env');
  expect(await plan('gemini')).toMatch(/load .*\.env through .*GEMINI\.md, past the guard "guard"/);
  symlinkSync('../.env', sandbox.path('.gemini/AGENTS.md'));
  expect(await plan('opencode')).toMatch(/load .*\.env through .*AGENTS\.md, past the guard "guard"/);
});
