import { join } from 'node:path';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { mayHoldMcpEntry, mcpEntry, setJsonMcpEntry } from '../shared/mcp-entry.ts';

// OpenCode writes this key into a file that lacks it, which would change the committed file at its first start.
const newFile = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n';

export function registerMcpServer(files: PlannedFiles, directory: string, isWanted: boolean): string[] {
  const plain = join(directory, 'opencode.json');
  const commented = `${plain}c`;
  const path = mayHoldMcpEntry(files, plain) || files.read(commented) === undefined ? plain : commented;
  files.edit(path, (text, undo) => {
    if (text !== undefined || !isWanted) return text;
    undo.created = '';
    return newFile;
  });
  const entry = { type: 'local', command: [mcpEntry.command, ...mcpEntry.args] };
  const notes = setJsonMcpEntry(files, path, ['mcp'], isWanted, { entry, comments: true });
  files.edit(path, (text, undo) => (text === newFile && 'created' in undo ? undefined : text));
  return notes;
}
