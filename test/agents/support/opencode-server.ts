import { waitUntil } from '../../support/waiting.ts';
import { endWithTest } from './agents.ts';

/** A session that stays open between turns, as in OpenCode's terminal interface, which is a client of this server. */
export async function openSession(sandbox, env = {}) {
  const server = sandbox.run('opencode', ['serve', '--hostname', '127.0.0.1', '--port', '0'], { env });
  endWithTest(server);
  let output = '';
  server.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const [url] = await waitUntil(() => /http:\S+(?=\s)/.exec(output));
  const post = async (path, body = {}) => {
    const headers = { 'content-type': 'application/json' };
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
  const { id } = await post('/session');
  return {
    id,
    post: (action, body?) => post(`/session/${id}/${action}`, body),
    prompt: (text, fields = {}) => post(`/session/${id}/message`, { parts: [{ type: 'text', text }], ...fields }),
    addWorktree: () => post('/experimental/worktree', { name: 'x' }),
    dispose: () => post('/instance/dispose'),
  };
}
