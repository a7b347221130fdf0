import { join } from 'node:path';

/** For the `mcpServers` option. Its tool `shout-text` returns `text` in upper case. */
export const shoutServer = { command: process.execPath, args: [join(import.meta.dirname, 'shout-server.ts')] };
