export function toolPrefix(server: string): string {
  return `mcp__${server.replace(/[^\w-]/g, '_')}__`;
}
