// Installs the package in each supported way, from a copy of the checkout, and has each installation run hooks.
import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';

const root = join(import.meta.dirname, '..');
const base = realpathSync(mkdtempSync(join(tmpdir(), 'agenthooks-package-')));
const source = join(base, 'source');
const config = `providers: [claude]
hooks:
  guard: { on: [pre-commit, pre-edit], files: "*.secret", module: guard.ts }
`;
const guard = `import type { Hook } from 'agenthooks';
const guard: Hook = ({ files }) => ({ decision: 'deny', reason: \`Refused \${files.join()}\` });
// @ts-expect-error: the types are real ones
export const wrong: Hook = () => ({ decision: 'maybe' });
export default guard;
`;
const npmEnvironment = await createNpmEnvironment();

try {
  await copyCheckout();
  // Settled, so that nothing is still writing when the folder is removed.
  const results = await Promise.allSettled([checkGitUrl(), checkTarball(), checkWindows()]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
} finally {
  rmSync(base, { recursive: true, force: true });
}

async function checkGitUrl(): Promise<void> {
  await checkInProject('git-url', `git+${pathToFileURL(source)}`);
}

async function checkTarball(): Promise<void> {
  symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'));
  await npm(source, ['pack', '--pack-destination', base]);
  assert.equal((await runIn(source)`git status --porcelain`).stdout, '', 'Packing changed the checkout.');
  assert(!existsSync(join(source, '.git', 'agenthooks')), 'Packing installed hooks into the checkout.');
  const tarball = join(base, `agenthooks-${readJson(join(source, 'package.json')).version}.tgz`);
  await checkInProject('local-tarball', tarball);

  const prefix = join(base, 'prefix');
  const installed = join(prefix, 'lib', 'node_modules', 'agenthooks');
  await npm(base, ['install', '--global', '--prefix', prefix, tarball]);
  const { os, cpu } = readJson(join(installed, 'package.json'));
  assert.deepEqual({ os, cpu }, { os: [process.platform], cpu: [process.arch] });
  const project = await createProject('global-tarball');
  await runIn(project)`${join(prefix, 'bin', 'agenthooks')} install`;
  await checkInstallation(project, installed);
}

/**
 * As near to Windows as Linux gets: npm writes its Windows command shims, our `prepare` takes itself to be there, and
 * npm works out what it would install there from our lockfile.
 */
async function checkWindows(): Promise<void> {
  const preload = join(base, 'as-windows.cjs');
  write(
    preload,
    `if (/prepare\\.mjs$/.test(process.argv[1])) Object.defineProperty(process, 'platform', { value: 'win32' });`,
  );
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, __TESTING_BIN_LINKS_PLATFORM__: 'win32' };
  const { project, output } = await installInProject('windows', `git+${pathToFileURL(source)}`, env);
  assert.match(output, /hooks need WSL/);
  assert(!existsSync(join(project, '.claude')), 'Hooks were installed.');
  const shim = join(project, 'node_modules', '.bin', 'agenthooks');
  assert.match(readFileSync(`${shim}.cmd`, 'utf8'), /_prog=node"/);
  const check = await runIn(project)({ reject: false })`${shim} run pre-commit`;
  assert(check.exitCode === 1 && check.stderr.includes('WSL'), 'A check that never ran has passed.');

  const planned = join(base, 'windows-plan');
  for (const path of ['package.json', 'package-lock.json', 'tools/runtime'])
    cpSync(join(root, path), join(planned, path), { recursive: true });
  const plan = await npm(planned, ['ci', '--dry-run', '--ignore-scripts', '--os=win32', '--cpu=x64']);
  for (const needed of [/esbuild\/win32-x64/, /typescript-win32-x64/]) assert.match(plan, needed);
  console.log('ok windows');
}

async function checkInProject(name: string, specifier: string): Promise<void> {
  const { project } = await installInProject(name, specifier);
  await checkInstallation(project, join(project, 'node_modules', 'agenthooks'));
}

/** As a team's dev dependency, with a `prepare` script and a module hook that must type-check. */
async function installInProject(
  name: string,
  specifier: string,
  env?: NodeJS.ProcessEnv,
): Promise<{ project: string; output: string }> {
  const project = await createProject(name);
  const manifest = {
    type: 'module',
    scripts: { prepare: 'agenthooks install' },
    devDependencies: { agenthooks: specifier },
  };
  write(join(project, 'package.json'), JSON.stringify(manifest));
  const output = await npm(project, ['install'], env);
  await execa('tsc', ['--noEmit', '--strict', '--module', 'nodenext', 'guard.ts'], {
    cwd: project,
    preferLocal: true,
    localDir: root,
  });
  return { project, output };
}

/** One hook must stop both a commit and an agent's edit. */
async function checkInstallation(project: string, installed: string): Promise<void> {
  const run = runIn(project);
  write(join(project, 'a.secret'), '');
  await run`git add a.secret`;
  const commit = await run({ reject: false, all: true })`git commit -m Test`;
  assert(commit.failed && commit.all.includes('Refused a.secret'), `The commit was not stopped: ${commit.all}`);

  const entry: string = readJson(join(project, '.claude', 'settings.json')).hooks.PreToolUse[0].hooks[0].command;
  const call = { tool_name: 'Write', tool_input: { file_path: join(project, 'b.secret') } };
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'check', cwd: project, ...call });
  assert.match((await run({ input })`sh -c ${entry}`).stdout, /"deny".*Refused b\.secret/);

  const schema = await run`${join(installed, 'dist', 'agenthooks')} schema`;
  assert.deepEqual(readJson(join(installed, 'schema.json')), JSON.parse(schema.stdout));
  assert(existsSync(join(installed, 'dist', 'types', 'index.d.ts')), 'The types are missing.');
  console.log(`ok ${basename(project)}`);
}

/** With uncommitted changes, which are what is being checked. */
async function copyCheckout(): Promise<void> {
  const { stdout } = await execa({ cwd: root })`git ls-files -z --cached --others --exclude-standard`;
  for (const file of stdout.split('\0').filter((each) => each && existsSync(join(root, each))))
    cpSync(join(root, file), join(source, file));
  await runIn(source)`git init`;
  await runIn(source)`git add --all`;
  await runIn(source)`git commit -m Copy`;
}

async function createProject(name: string): Promise<string> {
  const project = join(base, name);
  write(join(project, 'agenthooks.yaml'), config);
  write(join(project, 'guard.ts'), guard);
  await runIn(project)`git init`;
  return project;
}

/** Each folder has a home of its own, so that no installation can stand in for another. */
function runIn(cwd: string) {
  const HOME = join(base, 'homes', basename(cwd));
  write(join(HOME, '.gitconfig'), '[user]\nname = Check\nemail = check@example.com\n');
  // Without this checkout's Node 24: an installation gets the machine's own.
  const path = process.env.PATH?.split(delimiter).filter((directory) => !directory.endsWith('node_modules/.bin'));
  return execa({ cwd, extendEnv: false, env: { HOME, PATH: path?.join(delimiter), GIT_CONFIG_NOSYSTEM: '1' } });
}

async function npm(cwd: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  return (await runIn(cwd)({ env: { ...npmEnvironment, ...env }, all: true })('npm', args)).all;
}

/** Only what npm needs to reach its registry and its cache. */
async function createNpmEnvironment(): Promise<NodeJS.ProcessEnv> {
  const read = async (key: string) => [`npm_config_${key}`, (await execa`npm config get ${key}`).stdout];
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name))),
    ...Object.fromEntries(await Promise.all(['registry', 'cache', 'userconfig'].map(read))),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
  };
}

function readJson(path: string) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
