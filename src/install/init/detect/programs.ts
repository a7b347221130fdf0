import { join } from 'node:path';
import { execaSync } from 'execa';
import { limit } from '../../../system/limits.ts';
import { findProgram } from '../../../system/process/find-program.ts';
import type { Project } from './project.ts';

export function isOnPath(program: string): boolean {
  return findProgram(program, process.env.PATH) !== undefined;
}

/** Whether this command succeeds. A look at PATH would not tell: version managers put a stub there for every tool. */
export function canRun(project: Project, program: string, ...args: string[]): boolean {
  const env = { RUSTUP_AUTO_INSTALL: '0', GOTOOLCHAIN: 'local', COREPACK_ENABLE_NETWORK: '0' };
  const timeout = limit('probeMs', 10_000);
  return !execaSync(program, args, { cwd: project.path(), env, timeout, stdio: 'ignore', reject: false }).failed;
}

const lockfiles = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

export function findPackageManager(project: Project, directory = '.'): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(project.manifests.get(directory)?.packageManager ?? '')?.[1];
  const locked = Object.entries(lockfiles).find(([name]) => project.has(directory, name))?.[1];
  return declared ?? locked ?? (directory === '.' ? 'npm' : findPackageManager(project, join(directory, '..')));
}
