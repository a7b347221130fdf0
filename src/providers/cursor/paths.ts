import { join } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';

/** A project's `.cursor` directory, or without a root the user's. */
export function cursorDirectory(root = homeDirectory()): string {
  return join(root, '.cursor');
}

export function hooksPath(root?: string): string {
  return join(cursorDirectory(root), 'hooks.json');
}
