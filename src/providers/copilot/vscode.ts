// The agent built into VS Code runs Copilot's entries and Claude's, with tools and replies of its own. It ignores
// matchers, so its tool names are in no entry.

import type { Verdict } from '../../protocol/verdict.ts';
import type { Provider } from '../provider.ts';
import { readStrings } from '../shared/fields.ts';
import { encodeHookReply } from '../shared/hook-reply.ts';
import { outputAsText } from '../shared/reply-text.ts';

export const vsCodeTools: Provider['tools'] = {
  shell: ['run_in_terminal'],
  read: ['read_file', 'view_image'],
  edit: [
    'apply_patch',
    'create_file',
    'edit_notebook_file',
    'insert_edit_into_file',
    'multi_replace_string_in_file',
    'replace_string_in_file',
  ],
  search: ['file_search', 'grep_search', 'list_dir', 'semantic_search'],
  fetch: ['fetch_webpage'],
  agent: ['execution_subagent', 'runSubagent', 'search_subagent'],
  mcp: ['mcp_*'],
};

/**
 * Recognises VS Code's payload: only it gives a tool call an id, or keeps its transcripts in the chat extension's
 * storage.
 */
export function isVsCodePayload(payload: unknown): boolean {
  const { timestamp, tool_use_id, transcript_path } = Object(payload);
  return timestamp !== undefined && (tool_use_id !== undefined || /\.copilot-chat\//i.test(transcript_path));
}

export function listVsCodePaths(input: unknown): string[] {
  return [input, Object(input).replacements].flat().flatMap((each) => readStrings(each, 'filePath', 'includePattern'));
}

/**
 * Encodes a reply for VS Code, which reads a stop's decision only inside `hookSpecificOutput`, and cannot replace a
 * tool's result.
 */
export function encodeForVsCode(verdict: Verdict, eventName: string): string {
  const { decision, reason, context, output, message } = verdict;
  if (decision === 'deny' && eventName.endsWith('Stop')) {
    return encodeHookReply({ message }, eventName, { decision: 'block', reason });
  }
  if (output === undefined) return encodeHookReply(verdict, eventName);
  const text = outputAsText(output);
  return encodeHookReply({ ...verdict, context: context ? `${text}\n\n${context}` : text }, eventName);
}
