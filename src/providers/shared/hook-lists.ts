// The flat settings shape: {"version": 1, "hooks": {"<event>": [<handler>]}}.

import { getNodeValue } from 'jsonc-parser';
import { editJsonFile, findNode, type JsonDocument, parseDocument } from '../../system/edit/json-document.ts';
import { addProperty, appendItem, removeItem, replaceValue } from '../../system/edit/json-edit.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { isEntryCommand, mayHoldEntry } from './entry-command.ts';

export interface ListedHook {
  native: string;
  handler: Record<string, unknown>;
}

/** Leaves exactly these entries of ours in the file, each where it stood or else last. */
export function setHookLists(files: PlannedFiles, path: string, wanted: readonly ListedHook[], comments = false): void {
  const change = (document: JsonDocument): void => {
    const all = listHooks(document);
    const ours = all.filter(({ handler }) => Object.values(handler).some(isEntryCommand));
    if (ours.length === 0 && wanted.length > 0) addVersion(document, all.length > 0);
    const kept = wanted.map(({ native }) => ours.find((placed) => placed.native === native));
    for (const [index, { native, handler }] of wanted.entries()) {
      if (!kept[index]) appendItem(document, ['hooks', native], handler);
    }
    for (const placed of ours.reverse()) {
      const place = ['hooks', placed.native, placed.index];
      const handler = wanted[kept.indexOf(placed)]?.handler;
      if (!handler) removeItem(document, place);
      else if (JSON.stringify(handler) !== JSON.stringify(placed.handler)) replaceValue(document, place, handler);
    }
    if (ours.length > 0 && wanted.length === 0) removeVersion(document, all.length > ours.length);
  };
  if (wanted.length > 0 || mayHoldEntry(files.read(path))) editJsonFile(files, path, change, comments);
}

function listHooks(document: JsonDocument): (ListedHook & { index: number })[] {
  return Object.entries(getNodeValue(parseDocument(document)).hooks ?? {}).flatMap(([native, handlers]) =>
    Array.isArray(handlers) ? handlers.map((handler, index) => ({ native, index, handler: Object(handler) })) : [],
  );
}

function addVersion(document: JsonDocument, hasOtherHooks: boolean): void {
  const isPresent = findNode(document, ['version']) !== undefined;
  if (isPresent || hasOtherHooks) document.undo.version = isPresent ? 'present' : 'absent';
  else delete document.undo.version;
  if (!isPresent) addProperty(document, ['version'], 1);
}

/** Removes the `version` key if we added it. Without undo notes, it stays for as long as other hooks need it. */
function removeVersion(document: JsonDocument, hasOtherHooks: boolean): void {
  const before = document.undo.version ?? (hasOtherHooks ? 'present' : 'absent');
  if (before === 'absent') removeItem(document, ['version']);
}
