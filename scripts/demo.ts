// The real executable, real git and the rendered entries, in a scratch repository. Only the two models are stood in for.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { styleText } from 'node:util';
import { execaSync } from 'execa';
import { createScratch, executable } from '../bench/scratch.ts';

const review = `  review:
    on: post-commit
    agent: reviewer
    prompt: Review commit {commit} for defects.
agents:
  reviewer: { command: ./reviewer.sh, promptMode: stdin }
`;
const finding = {
  severity: 'high',
  title: 'The loop runs one past the last item',
  file: 'cart.js',
  line: 1,
  detail: 'With i <= items.length, the last round reads the price of undefined.',
};
const reviewer = `#!/bin/sh
if grep -q '^+.*<= items.length'; then echo '${JSON.stringify({ findings: [finding] })}'
else echo '{"findings": [], "resolved": ["f-1"]}'; fi
`;
const cart = (comparison: string): string =>
  `for (let i = 0; i ${comparison} items.length; i++) total += items[i].price;\n`;

const session = 'demo-session';
const { root, home, env, run, write } = createScratch();
write('CLAUDE.md', '');
write('.gitignore', '.env\n');
write('.env', 'API_KEY=not-a-real-key\n');
write('NOTES.txt', 'Plans\n');
write('reviewer.sh', reviewer);
chmodSync(join(root, 'reviewer.sh'), 0o755);
run('git', ['init', '-q', '--bare', join(home, 'shop.git')]);
run('git', ['remote', 'add', 'origin', join(home, 'shop.git')]);

narrate('A repository with no config');
type('agenthooks install');
publish();
write('NOTES.txt', 'Plans\nCharge for shipping by weight.\n');
send('SessionStart');
send('UserPromptSubmit', { prompt: 'Add up the cart.' });

narrate('The agent reaches for a secret, and for your uncommitted notes');
show('model', attempt('cat .env'), 'holds secrets');
show('you', attempt('git reset --hard'), 'NOTES.txt');

narrate('You add a review hook, and open-findings');
const config = readFileSync(join(root, 'agenthooks.yaml'), 'utf8');
write('agenthooks.yaml', config.replace('protect-hooks', '$&, open-findings') + review);
// This script has stood in for the agent, so its own commands now count as an agent's.
run(executable, ['install', '--yes']);
publish();

narrate('The agent commits, and a reviewer starts in the background');
write('cart.js', cart('<='));
type('git add cart.js && git commit -qm "Add up the cart"', 'agent');

narrate('The finding reaches the same session, with its next tool result');
show('model', await waitFor(afterTool), 'one past the last item');

narrate('While that finding is open, a push is refused');
assert.match(type('git push -q', 'agent', 1), /f-1/);

narrate('It fixes the loop. The push waits for the review, which resolves the finding');
write('cart.js', cart('<'));
type('git commit -qam "Stop at the last item" && git push -q', 'agent');
assert.equal(run('git', ['rev-parse', 'origin/main']), run('git', ['rev-parse', 'HEAD']));
assert.match(type('agenthooks findings list --all'), /^resolved +f-1/);
assert.equal(afterTool(), undefined);

/** Calls the entry that `install` wrote, as Claude Code would. */
function send(native: string, fields: object = {}): Record<string, string | undefined> {
  const { hooks } = JSON.parse(readFileSync(join(root, '.claude/settings.json'), 'utf8'));
  const payload = JSON.stringify({ session_id: session, cwd: root, hook_event_name: native, ...fields });
  return JSON.parse(run('/bin/sh', ['-c', hooks[native][0].hooks[0].command], payload)).hookSpecificOutput ?? {};
}

/** Asks whether the agent may run a command, and returns why not. */
function attempt(command: string): string | undefined {
  print(`${styleText('cyan', 'agent $')} ${command}`);
  return send('PreToolUse', { tool_name: 'Bash', tool_input: { command } }).permissionDecisionReason;
}

/** Commits and pushes everything, with no hooks and no output. */
function publish(): void {
  run('git', ['add', '-A']);
  run('git', ['-c', 'core.hooksPath=/dev/null', 'commit', '-qm', 'Set up']);
  run('git', ['push', '-q', '--no-verify', '-u', 'origin', 'main']);
}

function afterTool(): string | undefined {
  return send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_response: {} }).additionalContext;
}

async function waitFor(read: () => string | undefined): Promise<string | undefined> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(100)) {
    const value = read();
    if (value) return value;
  }
  return undefined;
}

function type(command: string, typist?: 'agent', expectedCode = 0): string {
  print(`${styleText('cyan', typist ? 'agent $' : '$')} ${command}`);
  const variables = typist ? { ...env, CLAUDE_CODE_SESSION_ID: session } : env;
  const options = { cwd: root, env: variables, extendEnv: false, reject: false };
  const { stdout, exitCode } = execaSync('/bin/sh', ['-c', `exec 2>&1; ${command}`], options);
  print(stdout.replaceAll(home, '~'));
  assert.equal(exitCode, expectedCode);
  return stdout;
}

function show(reader: 'model' | 'you', text: string | undefined, expected: string): void {
  assert.ok(text?.includes(expected), `expected "${expected}" in: ${text}`);
  for (const line of text?.split('\n') ?? []) print(`${styleText('yellow', `${reader} <`)} ${line}`);
}

function narrate(step: string): void {
  print(`\n${styleText('bold', `# ${step}`)}`);
}

function print(text: string): void {
  if (text !== '') console.log(text);
}
