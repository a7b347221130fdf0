import { isAfterTool, isBeforeTool } from '../protocol/event-names.ts';
import { providers } from '../providers/table.ts';

/** Whether the worker answers an event: only those of a tool call. Most others look at the calling process. */
export function isServed(event: string | undefined): boolean {
  return isBeforeTool(event) || isAfterTool(event);
}

/** As `<provider>:<native event>`. */
export function listServedEntries(): string[] {
  return providers.flatMap(({ name, events }) =>
    Object.entries(events).flatMap(([native, { event, detached }]) =>
      isServed(event) && !detached ? `${name}:${native}` : [],
    ),
  );
}
