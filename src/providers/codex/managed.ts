import { parseToml, type TomlTable } from '../../system/edit/toml-edit.ts';
import { listProfiles, readManagedFiles, type SettingsFile } from '../shared/managed-settings.ts';

/** An administrator's config for Codex. Each list has the strongest file first. */
export interface ManagedConfig {
  /** What nobody can override. Only these can allow managed hooks alone. */
  requirements: SettingsFile[];
  /** Config that ranks above the project's and the user's. */
  overrides: SettingsFile[];
  /** Config that ranks below them. */
  defaults: SettingsFile[];
}

/** Reads the managed config, whose paths are the same on Linux and macOS. */
export function readManagedConfig(): ManagedConfig {
  const read = (profileKey: string, path: string): SettingsFile[] => [
    ...readManagedFiles(listProfiles('com.openai.codex'), (json, profile) => parseProfile(json, profileKey, profile)),
    ...readManagedFiles([path], parseToml),
  ];
  return {
    requirements: read('requirements_toml_base64', '/etc/codex/requirements.toml'),
    overrides: read('config_toml_base64', '/etc/codex/managed_config.toml'),
    defaults: readManagedFiles(['/etc/codex/config.toml'], parseToml),
  };
}

function parseProfile(json: string, key: string, path: string): TomlTable {
  return parseToml(Buffer.from(JSON.parse(json)[key] ?? '', 'base64').toString(), path);
}
