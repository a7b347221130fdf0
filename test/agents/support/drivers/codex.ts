import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Driver } from '../driver.ts';
import { openaiResponses } from '../protocols/openai-responses.ts';

export const codex: Driver = {
  name: 'codex',
  program: 'codex',
  can: { ask: false },
  protocol: openaiResponses,

  toToolCall(step) {
    switch (step.kind) {
      case 'shell':
        return execute(step.command);
      case 'write':
        return patch(`*** Add File: ${step.path}`, prefixLines('+', step.content));
      case 'edit':
        return patch(
          `*** Update File: ${step.path}`,
          '@@',
          prefixLines('-', step.before),
          prefixLines('+', step.after),
        );
      case 'read':
        // Codex has no tool that reads text.
        return execute(`cat '${step.path.replaceAll("'", "'\\''")}'`);
      case 'mcp':
        return { namespace: `mcp__${toIdentifier(step.server)}`, name: toIdentifier(step.tool), input: step.input };
      case 'subagent':
        return { namespace: 'multi_agent_v1', name: 'spawn_agent', input: { message: step.prompt } };
      case 'native':
        return step.call;
    }
  },

  configure(sandbox, modelUrl, { mcpServers = {}, sandboxMode = 'danger-full-access' }) {
    const config = {
      // The other models call tools only from JavaScript.
      model: 'gpt-5.5',
      model_provider: 'scripted',
      sandbox_mode: sandboxMode,
      // The interactive UI would first offer a newer model.
      notice: { model_migrations: { 'gpt-5.5': 'gpt-6-sol' } },
      check_for_update_on_startup: false,
      // The test's HOME may lie under /tmp, and has to be as read-only as a real one.
      sandbox_workspace_write: { exclude_slash_tmp: true },
      analytics: { enabled: false },
      features: { apps: false, plugins: false, daemon_auto_start: false, unbounded_connection_retries: false },
      model_providers: {
        scripted: { name: 'scripted', base_url: `${modelUrl}/v1`, request_max_retries: 0, stream_max_retries: 0 },
      },
      projects: { [sandbox.root]: { trust_level: 'trusted' } },
      mcp_servers: Object.fromEntries(
        Object.entries(mcpServers).map(([name, server]) => [
          name,
          { ...server, required: true, default_tools_approval_mode: 'approve' },
        ]),
      ),
    };
    sandbox.write(join(sandbox.home, '.codex', 'config.toml'), stringify(config));
  },

  listArguments: ({ flags, resume }) => ['exec', '--json', ...flags, ...(resume ? ['resume', resume] : []), '-'],

  readTurn: (events) => ({
    sessionId: events.find(({ type }) => type === 'thread.started')?.thread_id,
    answer: events.findLast(({ item }) => item?.type === 'agent_message')?.item.text,
  }),
};

// A login shell would replace PATH, and a command that outlasts the yield time is left running in the background.
function execute(cmd) {
  return { name: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000 } };
}

function patch(...lines) {
  return { name: 'apply_patch', input: ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n') };
}

function prefixLines(prefix, text) {
  return prefix + text.replace(/\n$/, '').replaceAll('\n', `\n${prefix}`);
}

function toIdentifier(name) {
  return name.replaceAll('-', '_');
}
