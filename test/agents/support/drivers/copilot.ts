import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Driver } from '../driver.ts';
import { chatCompletions } from '../protocols/chat-completions.ts';

export const copilot: Driver = {
  name: 'copilot',
  program: 'copilot',
  can: { ask: true },
  protocol: chatCompletions,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return { name: 'bash', input: { command: step.command, description: 'Run a command', initial_wait: 120 } };
      case 'write':
        return { name: 'create', input: { path: step.path, file_text: step.content } };
      case 'edit':
        return { name: 'edit', input: { path: step.path, old_str: step.before, new_str: step.after } };
      case 'read':
        return { name: 'view', input: { path: step.path } };
      case 'mcp':
        return { name: `${step.server}-${step.tool}`, input: step.input };
      case 'subagent': {
        const task = { name: 'child', description: 'Child task', agent_type: 'general-purpose', mode: 'background' };
        return { name: 'task', input: { ...task, prompt: step.prompt } };
      }
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers = {} }) {
    Object.assign(sandbox.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      // Otherwise it unpacks itself into every new home.
      COPILOT_PKG_CACHE_HOME: join(tmpdir(), `agenthooks-copilot-${userInfo().uid}`),
    });
    sandbox.write(join(sandbox.home, '.copilot', 'config.json'), JSON.stringify({ trustedFolders: [sandbox.base] }));
    sandbox.write(join(sandbox.home, '.copilot', 'mcp-config.json'), JSON.stringify({ mcpServers }));
  },

  listArguments: ({ flags, resume }) => [
    ...['--output-format', 'json', '--allow-all-tools', '--allow-all-paths'],
    ...(resume ? ['--resume', resume] : []),
    ...flags,
  ],

  readTurn: (events) => ({
    sessionId: events.findLast(({ type }) => type === 'result')?.sessionId,
    answer: events.findLast(({ type, agentId }) => type === 'assistant.message' && !agentId)?.data.content,
  }),
};
