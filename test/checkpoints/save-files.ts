// A program that saves the checkpoint described on its stdin, in the worktree that it runs in, and prints the id.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveCheckpoint } from '../../src/checkpoints/save.ts';
import { workspaceAt } from '../../src/git/workspace.ts';

const request = JSON.parse(readFileSync(0, 'utf8'));
const files = request.files.map((file) =>
  typeof file === 'string'
    ? { path: file, source: join(process.cwd(), file) }
    : { path: file.path, version: file.version, source: { bytes: Buffer.from(file.text), mode: file.mode ?? 0o644 } },
);
console.log(saveCheckpoint(workspaceAt(process.cwd()), { ...request, files })?.id);
