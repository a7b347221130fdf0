// Installs the pinned packages of tools/<folder>, which are too large to be part of every `npm ci`.
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const folder = process.argv[2] ?? '';
const directory = join(import.meta.dirname, '..', 'tools', folder);
const lockfile = join(directory, 'package-lock.json');
if (folder === '' || !existsSync(lockfile)) {
  console.error(`Expected the name of a folder in tools/ that has a package-lock.json, got "${folder}".`);
  process.exit(2);
}

// Compared by content, because every checkout renews the lockfile's time. An interrupted install leaves no copy.
const installedLockfile = join(directory, 'node_modules', '.installed-lock.json');
if (!existsSync(installedLockfile) || !readFileSync(installedLockfile).equals(readFileSync(lockfile))) {
  // The lockfile pins every version but lacks some other platforms' binaries, over which `npm ci` would refuse it.
  const { failed } = await execa('npm', ['install', '--no-save', '--no-audit', '--no-fund'], {
    cwd: directory,
    stdio: 'inherit',
    reject: false,
  });
  if (failed) {
    console.error(`\`npm install\` failed in ${directory}.`);
    process.exit(1);
  }
  copyFileSync(lockfile, installedLockfile);
}
