import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Driver } from '../driver.ts';
import { chatCompletions } from '../protocols/chat-completions.ts';

export const kimi: Driver = {
  name: 'kimi',
  program: 'kimi',
  can: { ask: false, continueAgain: false, endHeadless: false },
  protocol: chatCompletions,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return { name: 'Bash', input: { command: step.command } };
      case 'write':
        return { name: 'Write', input: { path: step.path, content: step.content } };
      case 'edit':
        return { name: 'Edit', input: { path: step.path, old_string: step.before, new_string: step.after } };
      case 'read':
        return { name: 'Read', input: { path: step.path } };
      case 'mcp':
        return { name: `mcp__${step.server}__${step.tool}`, input: step.input };
      case 'subagent':
        return { name: 'Agent', input: { description: 'Child task', prompt: step.prompt, run_in_background: true } };
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers = {} }) {
    Object.assign(sandbox.env, {
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_MODEL_BASE_URL: `${modelUrl}/v1`,
      KIMI_MODEL_API_KEY: 'dummy-key',
      KIMI_MODEL_NAME: 'scripted',
      KIMI_DISABLE_TELEMETRY: '1',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: '0',
    });
    sandbox.write(join(sandbox.home, '.kimi-code', 'mcp.json'), JSON.stringify({ mcpServers }));
    // It starts a project's MCP servers only in a trusted folder.
    const hash = createHash('sha256').update(sandbox.root).digest('hex').slice(0, 12);
    const trust = JSON.stringify({ root: sandbox.root, trustedAt: 1 });
    sandbox.write(join(sandbox.home, '.kimi-code', 'workspace-trust', `wd_repo_${hash}`), trust);
  },

  listArguments: ({ prompt, flags, resume }) => [
    ...['-p', prompt, '--output-format', 'stream-json'],
    ...(resume ? ['--session', resume] : []),
    ...flags,
  ],

  readTurn: (events) => ({
    sessionId: events.findLast((event) => event.session_id)?.session_id,
    answer: events.findLast(({ role, content }) => role === 'assistant' && content)?.content,
  }),
};
