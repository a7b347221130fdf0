import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

const secret = Array.from({ length: 10 }, (_, line) => `KEY_${line}=classified\n`).join('');
const reviewer = { command: 'sh', fixedArgs: ['-c', 'cat >"$SENT"; echo PASS'], promptMode: 'stdin' };
const review = { on: 'post-commit', agent: 'reviewer', prompt: 'Review {commit}.' };
const guard = { on: 'pre-read', files: '.env*', deny: 'No.' };

async function setUp(hooks) {
  const sandbox = await createDispatchSandbox({ reviewer }, hooks);
  sandbox.env.SENT = join(sandbox.base, 'sent');
  const readState = () =>
    readdirSync(sandbox.state, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  /** Commits a public change with whatever else there is, and gives the prompt, which must hold no secret. */
  const commit = async (thenRun?) => {
    sandbox.write('zz.ts', 'visible\n');
    await sandbox.git('add', '-A');
    await sandbox.git('commit', '-qm', 'Change');
    await thenRun?.();
    expect((await sandbox.waitForJob('agent-1')).status).toBe('done');
    const sent = sandbox.read(sandbox.env.SENT);
    expect(sent).toContain('+visible');
    expect([sent, ...readState()].join()).not.toContain('classified');
    expect(sandbox.listRuns()).toEqual([]);
    return sent;
  };
  return { ...sandbox, commit };
}

describe.each([
  ['excluded', (on) => ({ review: { ...review, on, exclude: '.env*' } })],
  ['denied to readers', (on) => ({ review: { ...review, on }, guard })],
])('a file that is %s is neither sent nor stored', (_, listHooks) => {
  test('among 600 others, on a push', async () => {
    const sandbox = await setUp(listHooks('pre-push'));
    await sandbox.git('init', '-q', '--bare', '../remote');
    for (let index = 0; index < 600; index++) sandbox.write(`many/${index}`, '');
    sandbox.write('.env', secret);
    expect(await sandbox.commit(() => sandbox.git('push', '-q', '../remote', 'main'))).toContain('many/599');
  });

  test('when it is deleted, renamed, copied, oddly named, or in a directory that replaces a file', async () => {
    const sandbox = await setUp(listHooks('post-commit'));
    for (const name of ['deleted', 'renamed', 'copied']) sandbox.write(`.env.${name}`, secret.replaceAll('KEY', name));
    sandbox.write('becomes-secret', secret.replaceAll('KEY', 'moved'));
    sandbox.write('was-directory/.env', 'classified as old\n');
    sandbox.write('was-file', 'plain text\n');
    await sandbox.commitAll();
    for (const name of ['.env.deleted', 'was-directory', 'was-file']) rmSync(sandbox.path(name), { recursive: true });
    renameSync(sandbox.path('becomes-secret'), sandbox.path('.env.moved'));
    sandbox.write('notes.txt', `${sandbox.read('.env.renamed')}one more\n`);
    rmSync(sandbox.path('.env.renamed'));
    sandbox.write('copy.txt', sandbox.read('.env.copied'));
    sandbox.write('.env.copied', `${sandbox.read('.env.copied')}and more\n`);
    sandbox.write('was-file/.env', 'new and classified\n');
    sandbox.write('was-directory', 'a file now\n');
    sandbox.write('.env "é"\n', 'oddly classified\n');
    // macOS refuses a name that is not UTF-8.
    if (process.platform === 'linux') writeFileSync(Buffer.from(sandbox.path('.env\xe9'), 'latin1'), 'classified');
    expect(await sandbox.commit()).toContain('-plain text');
  });
});

test.each([
  ['asks', { ...guard, deny: undefined, ask: 'Sure?' }],
  ['names a native tool', { on: 'pre-tool', tool: 'Read', files: '.env', deny: 'No.' }],
  ['matches text', { on: 'pre-tool', match: '\\.env$', deny: 'No.' }],
])('a guard that %s counts too, and guards on edits hide nothing', async (_, guard) => {
  const edits = { on: 'pre-edit', files: '*.ts', deny: 'No.' };
  const content = { on: 'pre-tool', files: '*.ts', match: 'console\\.log', deny: 'No.' };
  const sandbox = await setUp({ review, guard, edits, content });
  sandbox.write('.env', secret);
  await sandbox.commit();
});

test('with nothing to hide, the diff is the one that git shows, for a first commit too', async () => {
  const sandbox = await setUp({ review });
  await sandbox.git('update-ref', '-d', 'HEAD');
  const sent = await sandbox.commit();
  expect(sent).toContain(await sandbox.git('show', '--format=', '--patch'));
  expect(sent).toContain(await sandbox.git('show', '--format=fuller', '-s'));
});

test('a context file that a guard keeps from agents is refused, also behind a link', async () => {
  const sandbox = await setUp({ review: { ...review, context: 'style.md' }, guard });
  sandbox.write('.env', secret);
  symlinkSync('.env', sandbox.path('style.md'));
  const { stderr } = await sandbox.dispatch(['reviewer', 'Go.', '--context', '.env']);
  await sandbox.git('commit', '-qm', 'Change', '--allow-empty');
  const { reason } = await sandbox.waitForJob('agent-1');
  for (const text of [stderr, reason]) expect(text).toContain('is kept from agents by the guard "guard"');
  expect(sandbox.exists(sandbox.env.SENT)).toBe(false);
});
