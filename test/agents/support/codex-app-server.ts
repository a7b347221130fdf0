import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { endWithTest } from './agents.ts';

/** Starts the real `codex app-server` in a sandbox that has Codex. `notifications` collects all but the replies. */
export async function startAppServer(sandbox) {
  const input = new PassThrough();
  const server = sandbox.run('codex', ['app-server'], { input });
  endWithTest(server);
  const send = (message) => input.write(`${JSON.stringify(message)}\n`);
  const waiting = new Map();
  const notifications = [];
  createInterface({ input: server.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if ('method' in message) notifications.push(message);
    else waiting.get(message.id)(message);
  });

  const request = async (method, params) => {
    const id = waiting.size;
    const reply = new Promise((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    const exit = server.then(({ stderr }) => ({ error: { message: `the server exited. ${stderr}` } }));
    const { result, error } = await Promise.race([reply, exit]);
    if (error) throw new Error(`${method} failed: ${error.message}`);
    return result;
  };
  const listHooks = async () => (await request('hooks/list', { cwds: [sandbox.root] })).data[0].hooks;
  /** Does what a person's approval in Codex's review prompt does. */
  const trustHooks = (hooks) => {
    const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    const edits = [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }];
    return request('config/batchWrite', { edits, reloadUserConfig: true });
  };
  const close = async () => {
    input.end();
    await server;
  };

  const clientInfo = { name: 'agenthooks-tests', version: '0' };
  await request('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  send({ method: 'initialized' });
  return { request, notifications, listHooks, trustHooks, close };
}
