import { join } from 'node:path';
import type { Driver } from '../driver.ts';
import { geminiContent } from '../protocols/gemini-content.ts';

export const gemini: Driver = {
  name: 'gemini',
  program: 'gemini',
  can: { ask: false },
  waitsForSubagents: true,
  protocol: geminiContent,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return { name: 'run_shell_command', input: { command: step.command } };
      case 'write':
        return { name: 'write_file', input: { file_path: step.path, content: step.content } };
      case 'edit':
        return {
          name: 'replace',
          input: { file_path: step.path, old_string: step.before, new_string: step.after, instruction: 'Change it.' },
        };
      case 'read':
        return { name: 'read_file', input: { file_path: step.path } };
      case 'mcp':
        return { name: `mcp_${step.server}_${step.tool}`, input: step.input };
      case 'subagent':
        return { name: 'invoke_agent', input: { agent_name: 'generalist', prompt: step.prompt } };
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers }) {
    Object.assign(sandbox.env, {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: 'dummy-key',
      GEMINI_MODEL: 'gemini-2.5-pro',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    });
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      experimental: { worktrees: true },
      mcpServers,
    };
    sandbox.write(join(sandbox.home, '.gemini/settings.json'), JSON.stringify(settings, null, 2));
    sandbox.write(
      join(sandbox.home, '.gemini/trustedFolders.json'),
      JSON.stringify({ [sandbox.base]: 'TRUST_FOLDER' }),
    );
  },

  listArguments: ({ flags, resume }) => [
    ...['--output-format', 'stream-json', '--approval-mode', 'yolo'],
    ...(resume ? ['--resume', resume] : []),
    ...flags,
  ],

  readTurn: (events) => ({
    sessionId: events.find(({ type }) => type === 'init')?.session_id,
    answer: events.findLast(({ type, role }) => type === 'message' && role === 'assistant')?.content,
  }),
};
