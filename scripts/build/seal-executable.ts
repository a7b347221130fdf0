import { chmodSync } from 'node:fs';
import { execa } from 'execa';

/**
 * Makes a packed executable ready to run, and throws unless it does. macOS kills one that has no valid signature, and
 * pkg's own signing only warns when it fails.
 */
export async function sealExecutable(path: string, platform = process.platform): Promise<void> {
  chmodSync(path, 0o755);
  if (platform === 'darwin') {
    await execa('codesign', ['--force', '--sign', '-', path]);
    await execa('codesign', ['--verify', path]);
  }
  await execa(path, ['--version'], { stdin: 'ignore' });
}
