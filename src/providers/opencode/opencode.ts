import type { Provider } from '../provider.ts';
import { decode } from './decode.ts';
import { events } from './events.ts';
import { opencodeHome } from './home.ts';
import { relay } from './relay.ts';
import { tools } from './tools.ts';

export const opencode: Provider = {
  name: 'opencode',
  title: 'OpenCode',
  events,
  tools,
  blindSpots: [
    '`opencode --pure` loads no plugin, and so runs no hook.',
    'A session starts with its first message, and ends only when OpenCode exits.',
    'A hook cannot ask or approve before a tool; `permission` hooks answer only what OpenCode itself asks, and `opencode run` refuses that first.',
    'A denied prompt shows as an unexpected server error, beside the reason.',
    'Context from a `tool-error` hook is not saved with the session, so a resumed session lacks it.',
    '`opencode run --attach` returns before a failing stop hook continues the turn on the server.',
  ],
  noOpinion: '{}',
  // The plugins of all scopes load into one process, where they act as one.
  mergesIdenticalEntries: true,
  sessionVariable: 'AGENTHOOKS_OPENCODE_SESSION',
  sessionVariables: ['AGENTHOOKS_OPENCODE_*', 'OPENCODE', 'OPENCODE_PID'],
  isOwnProcess: (name) => /^\.?opencode(\.exe)?$/.test(name),
  sessionDirectory: () => process.cwd(),
  hookSettings: {
    home: opencodeHome,
    inHome: ['plugins/agenthooks.js'],
    inProject: ['.opencode/plugins/agenthooks.js'],
  },
  decode,
  encode: (verdict) => JSON.stringify(verdict),
  relay,
  loadDispatch: async () => (await import('./dispatch.ts')).dispatch,
  loadSetup: async () => (await import('./setup.ts')).createSetup(opencode),
};
