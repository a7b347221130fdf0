import type { RegisterCommand } from './command.ts';

export const registerMcp: RegisterCommand = (cli) => {
  cli
    .command('mcp', 'Serve the job tools to an agent, as an MCP server on stdio')
    // Setting up the SDK takes longer than most other commands do in all.
    .action(async () => (await import('./mcp-server.ts')).serveMcp());
};
