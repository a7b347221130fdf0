import { commonEventNames } from '../protocol/event-names.ts';
import { suggest } from './suggest.ts';

/** What the config needs to know of each provider: its native events, and the common name of each that has one. */
export type ProviderCatalog = readonly {
  name: string;
  events: Readonly<Record<string, { event?: string }>>;
  /** Its native tool names, by class. */
  tools?: Readonly<Partial<Record<string, readonly string[]>>>;
  loadDispatch?: unknown;
}[];

export function listEventNames(catalog: ProviderCatalog): string[] {
  const natives = catalog.flatMap(({ name, events }) => Object.keys(events).map((native) => `${name}:${native}`));
  return [...commonEventNames, ...natives];
}

export function describeUnknownEvent(typed: string, catalog: ProviderCatalog): string {
  const owner = catalog.find(({ events }) => Object.hasOwn(events, typed));
  const meant = owner
    ? (owner.events[typed]?.event ?? `${owner.name}:${typed}`)
    : suggest(typed, listEventNames(catalog));
  if (meant) return `"${typed}" is not an event. Did you mean "${meant}"?`;
  if (/[, ]/.test(typed))
    return `"${typed}" is not an event. Write several as a list: [${typed.split(/[, ]+/).join(', ')}]`;
  return `"${typed}" is not an event. Use a git hook's name, or one such as pre-shell, post-edit, prompt or stop.`;
}
