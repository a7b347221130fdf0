// Splits a hook's files among processes, where they are too many for one or several would be quicker.
import { tools } from '../../../builtins/tools/table.ts';
import type { ConfiguredHook } from '../../../config/config.ts';
import { KiB, limit } from '../../../system/limits.ts';

export type RunBatches = <Result>(
  files: readonly string[],
  run: (batch: string[]) => Promise<Result>,
) => Promise<Result[]>;

// Each process of a tool on Node takes some hundred megabytes.
const mostCores = 8;

/**
 * Gives the function that runs a hook on its files, and returns the results in the files' order. Batches run one after
 * another, unless the hook is a tool that gains from more cores. All of the hook's directories share those cores.
 */
export function createBatchRunner({ builtinTool = '' }: ConfiguredHook): RunBatches {
  const filesPerCore = tools[builtinTool]?.filesPerCore ?? Number.POSITIVE_INFINITY;
  let busy = 0;
  return async (files, run) => {
    const wanted = Math.floor(files.length / filesPerCore);
    const cores = wanted > 1 ? process.getBuiltinModule('node:os').availableParallelism() : 1;
    const width = Math.max(1, Math.min(wanted, Math.min(cores, limit('cores', mostCores)) - busy));
    const share = Math.ceil(files.length / width);
    const runShare = async (_: unknown, index: number) => {
      const results: Awaited<ReturnType<typeof run>>[] = [];
      for (const batch of splitIntoBatches(files.slice(index * share, (index + 1) * share)))
        results.push(await run(batch));
      return results;
    };
    busy += width;
    const results = await Promise.all(Array.from({ length: width }, runShare));
    busy -= width;
    return results.flat();
  };
}

/** Splits files into lists that each fit in one argument: npm joins its arguments, and Linux allows one 128 KiB. */
export function splitIntoBatches(files: readonly string[]): string[][] {
  const batchBytes = limit('batchBytes', 96 * KiB);
  const batches: string[][] = [];
  let room = 0;
  for (const file of files) {
    const argument = file.startsWith('-') ? `./${file}` : file;
    const size = Buffer.byteLength(argument) + 4;
    if (size > room) {
      batches.push([]);
      room = batchBytes;
    }
    batches.at(-1)?.push(argument);
    room -= size;
  }
  return batches;
}
