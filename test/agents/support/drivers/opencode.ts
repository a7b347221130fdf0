import { join } from 'node:path';
import type { Driver } from '../driver.ts';
import { chatCompletions } from '../protocols/chat-completions.ts';

export const opencode: Driver = {
  name: 'opencode',
  program: 'opencode',
  can: { ask: false },
  waitsForSubagents: true,
  protocol: chatCompletions,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return { name: 'bash', input: { command: step.command } };
      case 'write':
        return { name: 'write', input: { filePath: step.path, content: step.content } };
      case 'edit':
        return { name: 'edit', input: { filePath: step.path, oldString: step.before, newString: step.after } };
      case 'read':
        return { name: 'read', input: { filePath: step.path } };
      case 'mcp':
        return { name: `${step.server}_${step.tool}`, input: step.input };
      case 'subagent':
        return { name: 'task', input: { description: 'Child task', prompt: step.prompt, subagent_type: 'general' } };
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers = {} }) {
    const options = { baseURL: `${modelUrl}/v1`, apiKey: 'dummy-key' };
    const servers = Object.entries(mcpServers).map(([name, { command, args }]) => [
      name,
      { type: 'local', command: [command, ...args] },
    ]);
    // An empty catalog of models. Reading the built-in one takes about half of a short run.
    const catalog = join(sandbox.base, 'opencode-models.json');
    sandbox.write(catalog, '{}');
    Object.assign(sandbox.env, {
      OPENCODE_MODELS_PATH: catalog,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'scripted/model',
        enabled_providers: ['scripted'],
        provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } },
        mcp: Object.fromEntries(servers),
      }),
      // It installs a package into each config directory before it loads plugins.
      npm_config_offline: 'true',
      // In a run this short, Bun's optimising compilers and parallel collector cost a quarter of the processor time.
      BUN_JSC_useDFGJIT: '0',
      BUN_JSC_useFTLJIT: '0',
      BUN_JSC_useConcurrentGC: '0',
      BUN_JSC_numberOfGCMarkers: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    });
  },

  listArguments: ({ flags, resume }) => [
    'run',
    '--format',
    'json',
    '--auto',
    ...(resume ? ['--session', resume] : []),
    ...flags,
  ],

  readTurn: (events) => ({
    sessionId: events[0]?.sessionID,
    answer: events.findLast(({ type }) => type === 'text')?.part.text,
  }),
};
