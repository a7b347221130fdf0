import type { McpCall } from '../protocol/event.ts';
import type { McpServer } from '../providers/contracts/mcp.ts';
import { maskText } from '../secrets/mask.ts';
import { maskCommand, maskUrl } from '../secrets/mask-command.ts';

export type Endpoint = Pick<McpCall, 'url' | 'command'>;

/** Where a server is, in a form that is safe to store and to hand to a hook. */
export function maskEndpoint({ url, command }: McpServer): Endpoint {
  if (url !== undefined) return { url: maskText(maskUrl(url)) };
  return command === undefined ? {} : { command: maskCommand(command) };
}
