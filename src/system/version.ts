declare const AGENTHOOKS_VERSION: string;

/** The build fills in the version from package.json. */
export function getVersion(): string {
  return AGENTHOOKS_VERSION;
}
