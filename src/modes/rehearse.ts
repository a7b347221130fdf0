import { readdirSync, readFileSync, statSync } from 'node:fs';
import { builtins } from '../builtins/table.ts';
import type { Layer } from '../config/config.ts';
import { mergeLayers } from '../config/merge-layers.ts';
import { answerNow } from '../hooks/agent/answer-call.ts';
import { beginExchange } from '../hooks/agent/decide.ts';
import type { Exchange } from '../hooks/agent/decode/exchange.ts';
import { decodeInput, openExchange } from '../hooks/agent/decode/open-exchange.ts';
import { recoverInPassing } from '../hooks/git/hidden-work.ts';
import type { Provider } from '../providers/provider.ts';
import type { Store } from '../store/store.ts';
import { decodeUtf8 } from '../system/files.ts';
import { hashedName } from '../system/hash.ts';

const layer: Layer = {
  hooks: {
    words: { on: ['pre-shell'], command: ['git push --force|-f', 'rm -rf'], deny: 'No.' },
    text: { on: ['pre-tool'], match: ['secret'], tool: ['shell'], ask: 'Sure?' },
    files: { on: ['pre-tool'], files: { patterns: [], source: '^$' }, deny: 'Private.' },
  },
};
const command = `cd "$HOME/a b" && FOO=1 npm test 2>&1 | tail -n 5; echo $(git -C . push 'origin' --force) > log`;

// A snapshot cannot hold a database.
const emptyStore: Store = { run: () => 0, get: <Row>() => ({}) as Row, all: () => [] };

/**
 * One call at build time, so that the snapshot holds the compiled code of the commonest one. It runs in a home and a
 * folder that do not exist, since whatever it learned of the build machine would ship in the executable.
 */
export async function rehearseGuard(provider: Provider): Promise<void> {
  const nowhere = `/${hashedName('rehearsal')}`;
  const raw = {
    session_id: 'rehearsal',
    cwd: nowhere,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command },
  };
  const input = { bytes: Buffer.from(JSON.stringify(raw)), overLimit: false };
  const invocation = { provider: { ...provider, sessionDirectory: () => nowhere }, native: undefined, entry: '' };
  const { env } = process;
  process.env = { HOME: nowhere };
  try {
    decodeUtf8(Buffer.concat([input.bytes.subarray()]), nowhere);
    // Node compiles its own functions on first use too.
    statSync('/').isDirectory();
    readdirSync('/', { withFileTypes: true });
    readFileSync('/dev/null');
    const exchange: Exchange = {
      ...openExchange(decodeInput(invocation, input)),
      hooks: mergeLayers({ repository: layer }, builtins).hooks,
      store: { attempt: (work) => work(emptyStore), problem: undefined },
    };
    await recoverInPassing(exchange.workspace, false);
    await beginExchange(exchange, invocation, input.bytes);
    await answerNow(exchange);
  } finally {
    process.env = env;
  }
}
