import { providers } from '../providers/table.ts';

/** These come twice for every tool call. The others are rare, and most of them look at the calling process. */
export function isServed(event: string | undefined): boolean {
  return event === 'pre-tool' || event === 'post-tool';
}

/** As `<provider>:<native event>`. */
export function listServedEntries(): string[] {
  return providers.flatMap(({ name, events }) =>
    Object.entries(events).flatMap(([native, { event, detached }]) =>
      isServed(event) && !detached ? `${name}:${native}` : [],
    ),
  );
}
