// The real executable, real git and the rendered entries, in a scratch repository. Only the two models are stood in for.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { styleText } from 'node:util';
import { execaSync } from 'execa';
import { createScratch } from '../bench/scratch.ts';

const config = `providers: [claude]
use: [open-findings]
agents:
  reviewer: { command: ./reviewer.sh, promptMode: stdin }
hooks:
  no-force-push:
    on: pre-shell
    command: git push --force|-f
    deny: Push a new commit instead.
  tidy:
    on: [post-edit, pre-commit]
    files: "*.js"
    run: perl -pi -e 's/ +$//' {files}
    fix: true
  review:
    on: post-commit
    agent: reviewer
    prompt: Review commit {commit} for defects.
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
  `for (let i = 0; i ${comparison} items.length; i++) total += items[i].price;   \n`;

const session = 'demo-session';
const { root, home, env, run, write } = createScratch();
write('agenthooks.yaml', config);
write('reviewer.sh', reviewer);
chmodSync(join(root, 'reviewer.sh'), 0o755);

narrate('One config, for git and the agent');
type('agenthooks install');
run('git', ['add', '-A']);
run('git', ['-c', 'core.hooksPath=/dev/null', 'commit', '-qm', 'Add hooks']);
run('git', ['init', '-q', '--bare', join(home, 'shop.git')]);
run('git', ['remote', 'add', 'origin', join(home, 'shop.git')]);
run('git', ['push', '-q', '--no-verify', '-u', 'origin', 'main']);
send('SessionStart');
send('UserPromptSubmit', { prompt: 'Add up the cart.' });

narrate('The agent tries a forced push');
const push = { tool_name: 'Bash', tool_input: { command: 'npm test && git push -fu origin main' } };
print(`${styleText('cyan', 'agent $')} ${push.tool_input.command}`);
showToModel(send('PreToolUse', push).permissionDecisionReason, 'Push a new commit');

narrate('It commits, and a reviewer starts in the background');
write('cart.js', cart('<='));
type('git add cart.js && git commit -qm "Add up the cart"', 'agent');
assert.match(run('git', ['show', 'HEAD:cart.js']), /price;$/);

narrate('The finding reaches the same session, with its next tool result');
showToModel(await waitFor(afterTool), 'one past the last item');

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

function showToModel(text: string | undefined, expected: string): void {
  assert.ok(text?.includes(expected), `expected the model to read "${expected}", and it got: ${text}`);
  for (const line of text?.split('\n') ?? []) print(`${styleText('yellow', 'model <')} ${line}`);
}

function narrate(step: string): void {
  print(`\n${styleText('bold', `# ${step}`)}`);
}

function print(text: string): void {
  if (text !== '') console.log(text);
}
