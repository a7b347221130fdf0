import { takeWorkerMark } from './detach/start-worker.ts';
import { useSecretSettings } from './git/repository/project-secrets.ts';
import { findSecretsPick } from './hooks/match/read-guards.ts';
import { moduleHostMode } from './hooks/run/actions/run-module.ts';
import { keepWiring } from './install/git/keep-wiring.ts';
import { isProviderCall, runProviderCall } from './modes/hook-call.ts';
import { hostModule } from './modes/module-host.ts';
import { rehearseGuard } from './modes/rehearse.ts';
import { runWorker } from './modes/workers.ts';
import { providers } from './providers/table.ts';
import { maskTrace } from './secrets/mask-trace.ts';
import { debugError, isDebugging, maskDebugWith } from './system/debug.ts';
import { describeError } from './system/errors.ts';
import { warn } from './system/stdio.ts';

maskDebugWith(maskTrace);
useSecretSettings(findSecretsPick);
// The rehearsed payload is in the first provider's dialect. The code that it compiles is shared by all.
for (const provider of providers.slice(0, 1)) void rehearseGuard(provider);
process.getBuiltinModule('node:v8').startupSnapshot.setDeserializeMainFunction(main);

function main(): void {
  // The build turns this off for the start-up alone. While it is off, V8 rejects the code cache of every built-in module.
  process.getBuiltinModule('node:v8').setFlagsFromString('--rehash-snapshot');
  // Reports an error in one line, where Node would print the whole minified line that threw.
  const fail = (error: unknown): never => {
    debugError('the process', error);
    warn(describeError(error));
    process.exit(1);
  };
  process.on('uncaughtException', fail);
  runMode(process.argv.slice(2)).then((code) => process.exit(code), fail);
}

async function runMode(args: string[]): Promise<number> {
  if (args[0] === moduleHostMode) return hostModule(args[1] ?? '');
  if (isDebugging()) (await import('./system/process/trace-processes.ts')).traceProcesses();
  if (takeWorkerMark()) return runWorker(keepWiring);
  if (isProviderCall(args)) return runProviderCall(args, keepWiring);
  return (await import('./cli/main.ts')).runCli(args);
}
