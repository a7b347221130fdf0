import type { RegisterCommand } from '../shared/command.ts';

export const registerMcp: RegisterCommand = (cli) => {
  cli
    .command('mcp', 'Serve the tools for jobs and findings to an agent, as an MCP server on stdio')
    // Loaded late, because setting up the MCP SDK takes longer than most other commands do in all.
    .action(async () => (await import('./server.ts')).serveMcp());
};
