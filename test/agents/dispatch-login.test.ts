import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { copilot } from './support/drivers/copilot.ts';
import { kimi } from './support/drivers/kimi.ts';

/** The agent's model is behind a server that answers the first `count` requests with this status. */
async function setUp(driver, status, count = Number.POSITIVE_INFINITY) {
  const { sandbox, model } = await createAgentSandbox(driver);
  const refused = [];
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    if (method === 'POST' && refused.length < count) {
      refused.push(url);
      const body = JSON.stringify({ error: { code: status, message: `Refused with ${status}` } });
      return response.writeHead(status, { 'content-type': 'application/json' }).end(body);
    }
    const pass = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request(model.url + url, { method, headers }, pass));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  driver.configure(sandbox, `http://127.0.0.1:${(server.address() as AddressInfo).port}`, {});
  // The driver turns Codex's retries off.
  const config = join(sandbox.home, '.codex/config.toml');
  if (sandbox.exists(config)) sandbox.write(config, sandbox.read(config).replace(/.*_max_retries.*/g, ''));
  return { ...withDispatch(sandbox), refused };
}

test.for(drivers)('a refused login ends a $name job within three requests, and is named', async (driver) => {
  const { dispatch, refused } = await setUp(driver, 401);
  const { exitCode, stdout, stderr } = await dispatch([driver.name, 'Hello.']);
  expect(exitCode).not.toBe(0);
  expect(stdout + stderr).toContain('401');
  expect(refused.length).toBeLessThanOrEqual(3);
  if (driver === claude) expect(stderr).toContain("agent-1 failed: Claude's login was refused");
});

test.for([
  { driver: claude, status: 401, count: 1 },
  { driver: claude, status: 529, count: 2 },
  { driver: copilot, status: 503, count: 1 },
  { driver: kimi, status: 503, count: 1 },
])('$driver.name shows its retries after $count × $status, and goes on', async ({ driver, status, count }) => {
  const { dispatch } = await setUp(driver, status, count);
  const { exitCode, stdout } = await dispatch([driver.name, 'Hello.']);
  expect([exitCode, stdout.match(/^› retrying after \w+/gm)?.length]).toEqual([0, count]);
});

// On macOS the same directory names the keychain item. On Linux it shows as the place of the credentials file.
test('Claude looks for its login under the CLAUDE_CONFIG_DIR that the person gave, as they spelled it', async () => {
  const { sandbox, model } = await createAgentSandbox(claude);
  delete sandbox.env.ANTHROPIC_API_KEY;
  sandbox.env.CLAUDE_CONFIG_DIR = `${sandbox.home}/work/`;
  const claudeAiOauth = { accessToken: 'dummy-token', expiresAt: Date.now() + 864e5, scopes: ['user:inference'] };
  sandbox.write(join(sandbox.home, 'work/.credentials.json'), JSON.stringify({ claudeAiOauth }), 0o600);
  // As with a keychain, the job's own directory holds no login.
  const script =
    'rm "$CLAUDE_CONFIG_DIR/.credentials.json"; echo "[$CLAUDE_SECURESTORAGE_CONFIG_DIR]"; exec claude "$@"';
  await sandbox.install({ providers: [], agents: { claude: { command: 'sh', fixedArgs: ['-c', script, 'sh'] } } });
  const { stdout } = await withDispatch(sandbox).dispatch(['claude', 'Hello.']);
  expect(stdout).toContain(`[${sandbox.home}/work/]`);
  expect(model.requests.at(-1).headers.authorization).toBe('Bearer dummy-token');
});
