import { isMap, parseDocument, YAMLMap } from 'yaml';
import type { DraftHook } from './draft.ts';
import { createSettingsNode, yamlStyle } from './render-config.ts';

/** Adds hooks at the end of a config's text. Its comments and line endings stay. */
export function addHooks(text: string, hooks: readonly DraftHook[]): string {
  const document = parseDocument(text.replaceAll('\r\n', '\n'), { merge: true });
  const present = document.get('hooks', true);
  const map = isMap(present) ? present : new YAMLMap();
  if (map !== present) {
    // Under an empty `hooks`, the hooks that are commented out belong to its null value.
    map.commentBefore = (present as { comment?: string } | undefined)?.comment;
    document.set('hooks', map);
  }
  map.flow &&= map.items.length > 0;
  for (const { name, comment, ...settings } of hooks) {
    const key = document.createNode(name);
    key.commentBefore = comment && ` ${comment.replace(/\s+/g, ' ')}`;
    key.spaceBefore = map.items.length > 0;
    map.add(document.createPair(key, createSettingsNode(settings)));
  }
  const result = document.toString(yamlStyle);
  return text.includes('\r\n') ? result.replaceAll('\n', '\r\n') : result;
}
