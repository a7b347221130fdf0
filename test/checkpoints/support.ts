import { join } from 'node:path';
import { expect } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';

export const saveProgram = join(import.meta.dirname, 'save-files.ts');

/** A sandbox in which `save` takes a checkpoint in a process of its own, and `checkpoint` runs the command. */
export async function createCheckpointSandbox() {
  const box = await createSandbox();
  const checkpoint = (args, options?) => box.agenthooks(['checkpoint', ...args], options);
  /** Takes paths, or `{path, text, mode?, version?}` for a content that is in no file. Returns the id. */
  const save = async (files, { request = {}, enter = [], ...options } = {}) => {
    const input = JSON.stringify({ reason: 'a test', keeping: 'whole', files, ...request });
    const [program, ...args] = [...enter, process.execPath, '--no-warnings', saveProgram];
    return (await box.run(program, args, { input, reject: true, ...options })).stdout;
  };
  const list = async (args = [], options?) => {
    const result = await checkpoint(['list', '--json', ...args], options);
    expect(result.exitCode, result.stderr).toBe(0);
    return JSON.parse(result.stdout);
  };
  const listIds = async (args?, options?) => (await list(args, options)).map(({ id }) => id);
  return { ...box, checkpoint, save, list, listIds, archive: join(box.state, 'checkpoints', 'checkpoints.db') };
}
