import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { quoteForShell } from '../../src/system/text.ts';
import { createCaller } from '../support/agent-events.ts';
import { queryState } from '../support/database.ts';
import { createSandbox } from '../support/sandbox.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';

// Real agents cannot be made to hang, fail or count their listings. Given `mcp list`, this one records the call and
// runs the script `listing`. Otherwise it runs $AGENTHOOKS_TEST_HOOK as its child, as an agent runs a hook.
const script = `#!/bin/sh
case " $* " in *" mcp list "*)
  printf '%s\\n' "$PWD" "$@" >"$HOME/arguments"
  echo $$ >>"$HOME/probes"
  . "$HOME/listing"
  exit ;;
esac
CLAUDE_PID=$$ sh -c "$AGENTHOOKS_TEST_HOOK"
exit
`;

const recorder = { on: ['pre-tool', 'post-tool'], tool: 'mcp', run: 'cat >>"$HOME/events"; echo >>"$HOME/events"' };

/** An installed sandbox whose hook calls have a stand-in for the agent as their nearest such ancestor. */
export async function createStandIn(provider, hooks = { recorder }) {
  const sandbox = await createSandbox();
  const inHome = (name) => join(sandbox.home, name);
  const readLines = (name) =>
    sandbox.exists(inHome(name)) ? sandbox.read(inHome(name)).split('\n').filter(Boolean) : [];
  const program = inHome(`bin/${provider}`);
  sandbox.write(program, script, 0o755);
  sandbox.env.PATH = `${inHome('bin')}:${sandbox.env.PATH}`;
  delete sandbox.env.AGENTHOOKS_MCP_PROBE;
  await sandbox.install({ providers: [provider], hooks });

  const sql = (statement, ...values) => queryState(sandbox.state, statement, ...values);
  const settle = () =>
    waitUntil(() => !sql('SELECT workerPid FROM inventories').some(({ workerPid }) => isRunning(workerPid)));
  const release = () => sandbox.write(inHome('released'), '');
  onTestFinished(async () => {
    release();
    await settle();
  });

  let calls = 0;
  /** `wrap` puts processes between the agent and its hook. */
  const send = async (native, fields, { flags = [], env = {}, args = '', wrap = (hook) => hook, cwd } = {}) => {
    const hook = wrap(`exec agenthooks run --provider ${provider} ${args}`);
    const input = createCaller(sandbox, provider).payload(native, { tool_use_id: `call-${++calls}`, ...fields });
    const result = await sandbox.run(program, flags, {
      input,
      cwd: cwd ?? sandbox.root,
      env: { ...env, AGENTHOOKS_TEST_HOOK: hook },
    });
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
    return JSON.parse(result.stdout);
  };
  const listSeen = () => readLines('events').map((line) => JSON.parse(line).tool.mcp);
  const answerWith = (commands) => sandbox.write(inHome('listing'), commands);
  const print = (servers) => `printf '%s\\n' ${quoteForShell(renderListing(provider, servers))}`;
  answerWith(print({ 'my-demo': 'probed' }));

  return {
    sandbox,
    inHome,
    sql,
    settle,
    send,
    release,
    listSeen,
    answerWith,
    /** Takes each server's command line by its name. */
    list: (servers) => answerWith(print(servers)),
    listWhenReleased: (servers) => answerWith(`until [ -e "$HOME/released" ]; do sleep 0.1; done; ${print(servers)}`),
    start: (options?) => send('SessionStart', { source: 'startup' }, options),
    /** Returns the `tool.mcp` that the hook saw. `server` is the name in the payload. */
    call: async ({ tool = demoTool(provider), server, ...options } = {}) => {
      await send('PreToolUse', { tool_name: tool, tool_input: {}, mcp_server: server && { name: server } }, options);
      return listSeen().at(-1);
    },
    probes: () => readLines('probes'),
    /** The latest probe's directory, then its arguments. */
    probeArguments: () => readLines('arguments'),
    age: (column, ms) => sql(`UPDATE inventories SET ${column} = ?`, Date.now() - ms),
  };
}

export const demoTool = (provider) => (provider === 'codex' ? 'mcp__my_demo__echo' : 'mcp__my-demo__echo');

function renderListing(provider, servers) {
  const entries = Object.entries(servers);
  if (provider === 'claude') return entries.map(([name, line]) => `${name}: ${line} - ✔ Connected`).join('\n');
  return JSON.stringify(entries.map(([name, command]) => ({ name, enabled: true, transport: { command } })));
}
