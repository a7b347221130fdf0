// What agents say of a call in its input and output. Each has its own key, and none means anything else by another's.

import type { Tool } from '../../protocol/event.ts';
import { readStrings } from './fields.ts';

/** Whether a shell command goes on after its call has ended. */
export function runsInBackground({ input, output }: Tool): boolean {
  const { run_in_background, is_background, isBackground, detach, mode } = Object(input);
  const isAsked = [run_in_background, is_background, isBackground, detach].includes(true) || mode === 'async';
  return isAsked || readStrings(output, 'backgroundTaskId').length > 0;
}

/** The text that an edit found in its file, where its result tells. Null if there was no such file. */
export function readReplacedText({ output }: Tool): string | null | undefined {
  const { type, originalFile, returnDisplay } = Object(output);
  if (type === 'create' || returnDisplay?.isNewFile === true) return null;
  const text: unknown = originalFile ?? returnDisplay?.originalContent;
  return typeof text === 'string' ? text : undefined;
}
