// The settings shape that several providers share: {"hooks": {"<Event>": [{"matcher": …, "hooks": [<handler>]}]}}.

import { getNodeValue } from 'jsonc-parser';
import { editJsonFile, type JsonDocument, parseDocument } from '../../system/edit/json-document.ts';
import { appendItem, removeItem, replaceValue } from '../../system/edit/json-edit.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { isEntryCommand, mayHoldEntry } from './entry-command.ts';

export interface HookGroup {
  native: string;
  matcher?: string;
  handler: Record<string, unknown>;
}

export interface PlacedHandler extends HookGroup {
  groupIndex: number;
  handlerIndex: number;
  /** Its group holds nothing else. */
  isAlone: boolean;
}

/** Leaves exactly these entries of ours in the file. A new one goes last, so that no one else's changes place. */
export function setHookGroups(files: PlannedFiles, path: string, wanted: readonly HookGroup[], comments = false): void {
  const change = (document: JsonDocument): void => {
    const ours = listHandlers(document).filter(isOurHandler);
    const alone = Map.groupBy(
      ours.filter(({ isAlone }) => isAlone),
      ({ native }) => native,
    );
    const kept = wanted.map(({ native }) => alone.get(native)?.shift());
    for (const placed of ours.reverse()) {
      const groupPath = ['hooks', placed.native, placed.groupIndex];
      const group = wanted[kept.indexOf(placed)];
      if (!group) removeItem(document, placed.isAlone ? groupPath : [...groupPath, 'hooks', placed.handlerIndex]);
      else if (!isSameGroup(placed, group)) replaceValue(document, groupPath, renderGroup(group));
    }
    for (const [index, group] of wanted.entries()) {
      if (!kept[index]) appendItem(document, ['hooks', group.native], renderGroup(group));
    }
  };
  if (wanted.length > 0 || mayHoldEntry(files.read(path))) editJsonFile(files, path, change, comments);
}

/** The handlers in a file's text, which is strict JSON. A missing or blank file has none. */
export function parseHandlers(path: string, text: string | undefined): PlacedHandler[] {
  return listHandlers({ path, text: text?.trim() || '{}', undo: {}, comments: false });
}

export function isOurHandler({ handler }: HookGroup): boolean {
  return isEntryCommand(handler.command);
}

function listHandlers(document: JsonDocument): PlacedHandler[] {
  // The round trip gives the objects a prototype, without which `isSameGroup` would find none equal to ours.
  const { hooks } = JSON.parse(JSON.stringify(getNodeValue(parseDocument(document))));
  return Object.entries(hooks ?? {}).flatMap(([native, groups]) =>
    asObjects(groups).flatMap(({ matcher, hooks: handlers }, groupIndex) =>
      asObjects(handlers).map((handler, handlerIndex, all) => ({
        native,
        matcher: typeof matcher === 'string' ? matcher : undefined,
        handler,
        groupIndex,
        handlerIndex,
        isAlone: all.length === 1,
      })),
    ),
  );
}

function isSameGroup(a: HookGroup, b: HookGroup): boolean {
  const { isDeepStrictEqual } = process.getBuiltinModule('node:util');
  return a.native === b.native && a.matcher === b.matcher && isDeepStrictEqual(a.handler, b.handler);
}

function renderGroup({ matcher, handler }: HookGroup): object {
  return { matcher, hooks: [handler] };
}

function asObjects(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.map((item) => Object(item)) : [];
}
