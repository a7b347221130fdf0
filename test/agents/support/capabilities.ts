import { findProvider } from '../../../src/providers/table.ts';

/** Whether the capability table says that the agent acts on this part of a verdict, on this common event. */
export function honours(driver, event, effect) {
  return Object.values(findProvider(driver.name).events).some(
    (row) => row.event === event && row.honours.includes(effect),
  );
}
