// Copilot has two dialects. An entry under a camelCase key gets its own payload. One under a PascalCase key gets a
// snake_case imitation of Claude's, with Claude's names for events and built-in tools.
import { readStrings } from '../shared/fields.ts';

const renamedEvents: Record<string, string> = { UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' };

// Where several tools share a name, the first is the usual one.
const aliases: Record<string, string[]> = {
  Bash: ['bash', 'powershell'],
  Read: ['view'],
  Write: ['create'],
  Edit: ['edit', 'apply_patch', 'str_replace_editor'],
  Grep: ['grep', 'rg'],
  Glob: ['glob'],
  WebFetch: ['web_fetch'],
  WebSearch: ['web_search'],
  Agent: ['task'],
  AskUserQuestion: ['ask_user'],
  TodoWrite: ['update_todo'],
};

/**
 * Recognises a payload of either dialect: it has a timestamp, and any transcript that it names is an `events.jsonl`.
 */
export function isCopilotPayload(payload: unknown): boolean {
  const [transcript] = readStrings(payload, 'transcript_path');
  return Object(payload).timestamp !== undefined && (transcript?.endsWith('/events.jsonl') ?? true);
}

export function toOwnFields(payload: unknown): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(payload ?? {}).map(([key, value]) => [
      key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
}

export function toOwnEventName(name: string): string {
  return Object.hasOwn(renamedEvents, name)
    ? (renamedEvents[name] as string)
    : name.replace(/^./, (first) => first.toLowerCase());
}

export function toOwnToolName(name: string, input: unknown): string {
  if (name === 'Edit' && typeof input === 'string') return 'apply_patch';
  return (Object.hasOwn(aliases, name) && aliases[name]?.[0]) || name;
}

/** A name for a tool that is the same in both dialects: its PascalCase alias, if it has one. */
export function toSharedToolName(ownName: string): string {
  return Object.keys(aliases).find((alias) => aliases[alias]?.includes(ownName)) ?? ownName;
}
