// Turns our entries off on Windows, where Gemini would show PowerShell's error on each event. It has no key for a
// Windows command. But it expands variables in an entry's name and skips entries by name, and Windows alone sets `OS`
// to `Windows_NT`.
import { editJsonFile, findNode, type JsonDocument } from '../../system/edit/json-document.ts';
import { appendItem, removeItem } from '../../system/edit/json-edit.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';

export const entryName = 'agenthooks${OS:-}';
const nameOnWindows = 'agenthooksWindows_NT';
const disabledList = ['hooksConfig', 'disabled'];

/** Lists the name that our entries have on Windows among the disabled ones, or takes it out. */
export function setDisabledOnWindows(files: PlannedFiles, path: string, isWanted: boolean): void {
  const change = (document: JsonDocument): void => {
    const index = findNode(document, disabledList)?.children?.findIndex(({ value }) => value === nameOnWindows) ?? -1;
    if (isWanted && index === -1) appendItem(document, disabledList, nameOnWindows);
    else if (!isWanted && index !== -1) removeItem(document, [...disabledList, index]);
  };
  if (isWanted || files.read(path)?.includes(nameOnWindows)) editJsonFile(files, path, change, true);
}
