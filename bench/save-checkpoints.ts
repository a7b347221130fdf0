// A program that saves the given number of checkpoints of three files each, in the worktree that it runs in.
import { saveCheckpoint } from '../src/checkpoints/save.ts';
import { workspaceAt } from '../src/git/workspace.ts';

const workspace = workspaceAt(process.cwd());
for (let number = 0; number < Number(process.argv[2]); number++) {
  const files = ['a', 'b', 'c'].map((name) => ({
    path: `src/${name}.ts`,
    source: { bytes: Buffer.from(`export const ${name} = ${number};\n`.repeat(20)), mode: 0o644 },
  }));
  saveCheckpoint(workspace, { reason: 'a benchmark', keeping: 'limited', files });
}
