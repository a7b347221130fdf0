import type { Layer } from '../../config/config.ts';
import { mergeLayers } from '../../config/merge-layers.ts';
import type { Provider } from '../../providers/provider.ts';
import { hashedName } from '../../system/hash.ts';
import type { AgentCall } from './agent-call.ts';
import { createEvent } from './create-event.ts';
import { decide } from './decide.ts';
import { decodeInput } from './prepare-call.ts';
import { renderReply } from './reply.ts';

const layer: Layer = {
  hooks: {
    words: { on: ['pre-shell'], command: ['git push --force|-f', 'rm -rf'], deny: 'No.' },
    text: { on: ['pre-tool'], match: ['secret'], tool: ['shell'], ask: 'Sure?' },
    files: { on: ['pre-tool'], files: { patterns: [], source: '^$' }, context: 'Mind.' },
  },
};
const command = `cd "$HOME/a b" && FOO=1 npm test 2>&1 | tail -n 5; echo $(git -C . push 'origin' --force) > log`;

/**
 * One decision at build time, so that the snapshot holds the compiled code of the commonest call. It reads nothing of
 * the build machine and stores nothing, since whatever it left behind would ship in the executable.
 */
export async function rehearseGuard(provider: Provider): Promise<void> {
  const root = `/${hashedName('rehearsal')}`;
  const raw = {
    session_id: 'rehearsal',
    cwd: root,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
  };
  const input = { bytes: Buffer.from(JSON.stringify(raw)), overLimit: false };
  const { call } = decodeInput({ provider, native: undefined, entry: '' }, input);
  const config = { ...mergeLayers({ repository: layer }), notices: [] };
  const agent: AgentCall = {
    provider,
    call,
    event: createEvent(provider, call, root, raw),
    workspace: { root, mainRoot: root, commonDirectory: root, gitDirectory: undefined },
    config,
    hooks: config.hooks,
    session: '',
    store: { attempt: () => undefined, problem: undefined },
    startedAt: 0,
    notices: [],
    claims: [],
  };
  renderReply(provider, (await decide(agent)).verdict, call.native, call);
}
