import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import type { Checkup, Diagnosis } from '../contracts/diagnosis.ts';
import { dig } from '../shared/fields.ts';
import { isOurHandler, parseHandlers } from '../shared/hook-groups.ts';
import { checkManagedFiles, describeRemoval, findSetting } from '../shared/managed-settings.ts';
import { readTomlSettings } from '../shared/read-settings.ts';
import { hooksPath, projectConfigPath, userConfigPath } from './home.ts';
import { readManagedConfig } from './managed.ts';
import { findStrayKey, isFolderTrusted } from './trust.ts';
import { trustKey } from './trust-hash.ts';

export function diagnose({ workspace, hasUserEntries }: Checkup): Diagnosis[] {
  const { root, mainRoot } = workspace;
  const path = hooksPath(mainRoot);
  const text = readTextIfPresent(path);
  const ours = parseHandlers(path, text).filter(isOurHandler);
  const config = readTomlSettings(userConfigPath());
  const found: Diagnosis[] = [];
  // Entries in the user's file need neither the project's file nor its trust.
  const report = (problem: string, fix: string, isTrust = false): void => {
    found.push({ isBroken: !hasUserEntries, isTrust, problem, fix });
  };

  const strayKey = findStrayKey(text);
  if (strayKey) report(`It ignores all of ${displayPath(path)} because of the key "${strayKey}".`, 'Remove that key');
  if (!isFolderTrusted(config, workspace)) {
    report(
      "You have not trusted this folder, so it skips the project's hooks in silence.",
      'Start `codex` here, and trust the folder',
      true,
    );
  }
  if (root !== mainRoot && !existsSync(join(root, '.codex'))) {
    report(
      "This worktree has no .codex directory, so it does not read the main checkout's hooks.",
      `mkdir ${quoteForShell(join(root, '.codex'))}`,
    );
  }
  if (root !== mainRoot && ours.length === 0) {
    report(
      'In a linked worktree it reads hooks from the main checkout, which has none of ours.',
      `cd ${quoteForShell(mainRoot)} && agenthooks install`,
    );
  }
  const disabled = ours.filter((placed) => dig(config, 'hooks', 'state', trustKey(path, placed), 'enabled') === false);
  if (disabled.length > 0) {
    report(
      `Our entry is switched off on ${disabled.map(({ native }) => native).join(', ')}.`,
      'Switch it on under /hooks in `codex`',
    );
  }
  return [...found, ...checkSwitches(root)];
}

function checkSwitches(root: string): Diagnosis[] {
  const { requirements, overrides, defaults } = readManagedConfig();
  const restriction = findSetting(requirements, 'allow_managed_hooks_only');
  const found = checkManagedFiles(
    [...requirements, ...overrides, ...defaults],
    restriction?.value === true ? restriction : undefined,
  );
  const own = [projectConfigPath(root), userConfigPath()].map((path) => ({ path, settings: readTomlSettings(path) }));
  const switched = findSetting(
    [...requirements, ...overrides, ...own, ...defaults],
    'features.hooks',
    'features.codex_hooks',
  );
  if (switched?.value !== false) return found;
  const fix = describeRemoval(switched.file, `"${switched.key.replace('features.', '')} = false" from [features] in`);
  return [...found, { isBroken: true, problem: 'All its hooks are switched off.', fix }];
}
