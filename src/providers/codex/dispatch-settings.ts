/** Values by their dotted keys in Codex's config. */
export type Settings = Record<string, unknown>;

export function renderSettingFlags(settings: Settings): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${renderInline(value)}`]);
}

/** TOML on one line. Its strings are JSON's, except that DEL must be escaped too. */
function renderInline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(renderInline)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  return `{${Object.entries(value).map(([key, inner]) => `${renderInline(key)}=${renderInline(inner)}`)}}`;
}
