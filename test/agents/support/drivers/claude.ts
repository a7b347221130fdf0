import { join } from 'node:path';
import type { Driver } from '../driver.ts';
import { anthropicMessages } from '../protocols/anthropic-messages.ts';

const apiKey = 'dummy-key';

export const claude: Driver = {
  name: 'claude',
  program: 'claude',
  can: { ask: true },
  protocol: anthropicMessages,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return { name: 'Bash', input: { command: step.command } };
      case 'write':
        return { name: 'Write', input: { file_path: step.path, content: step.content } };
      case 'edit':
        return { name: 'Edit', input: { file_path: step.path, old_string: step.before, new_string: step.after } };
      case 'read':
        return { name: 'Read', input: { file_path: step.path } };
      case 'mcp':
        return { name: `mcp__${step.server}__${step.tool}`, input: step.input };
      case 'subagent':
        return { name: 'Agent', input: { description: 'Child task', prompt: step.prompt } };
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers }) {
    Object.assign(sandbox.env, {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: apiKey,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // Holds the inbox socket, whose path must be short.
      CLAUDE_CODE_TMPDIR: sandbox.env.TMPDIR,
    });
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [apiKey] },
      projects: { [sandbox.root]: { hasTrustDialogAccepted: true } },
      mcpServers,
    };
    sandbox.write(join(sandbox.home, '.claude.json'), JSON.stringify(state));
  },

  listArguments({ flags, resume }, { mcpServers = {} }) {
    const tools = ['Bash', 'Write', 'Edit', 'Read', ...Object.keys(mcpServers).map((server) => `mcp__${server}`)];
    return [
      ...['-p', '--output-format', 'stream-json', '--verbose', '--allowedTools', tools.join(',')],
      ...(resume ? ['--resume', resume] : []),
      ...flags,
    ];
  },

  readTurn: (events) => ({
    sessionId: events.find((event) => event.session_id)?.session_id,
    answer: events.findLast(({ type }) => type === 'result')?.result,
  }),
};
