/** The commands of our entries for one event in a settings file. */
export function readEntries(sandbox, file, native) {
  const groups = JSON.parse(sandbox.read(file)).hooks[native] ?? [];
  return groups
    .flatMap(({ hooks }) => hooks.map(({ command }) => command))
    .filter((command) => command.includes('agenthooks run'));
}
