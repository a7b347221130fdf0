// Arguments for a container runtime, in the part of the syntax that Docker, podman and Apple's `container` share.
import { basename } from 'node:path';
import { containerHome } from '../plan/environment.ts';
import type { ContainerPlan } from '../types.ts';

/** What goes before the agent's own command. The runtime takes the variables' values from its own environment. */
export function wrapArguments(
  container: ContainerPlan,
  jobId: string,
  directory: string,
  variables: string[],
): string[] {
  const job = ['-w', directory, ...variables.flatMap((name) => ['-e', name])];
  if (container.sharedName) return ['exec', '-i', ...job, container.sharedName];
  return ['run', '--rm', '--init', '-i', '--name', sandboxName(jobId), ...setUp(container), ...job, container.image];
}

export function startSharedArguments(container: ContainerPlan, name: string): string[] {
  const idle = ['--entrypoint', 'tail', container.image, '-f', '/dev/null'];
  return ['run', '-d', '--init', '--name', name, ...setUp(container), ...idle];
}

// Kills each process with the job's id in its environment, which finds even those that left the process group.
const killByJobId = `for round in 1 2; do for process in /proc/[0-9]*; do
  tr '\\0' '\\n' <"$process/environ" | grep -qxF "AGENTHOOKS_JOB_ID=$1" && kill -9 "\${process#/proc/}"
done; done 2>/dev/null; exit 0`;

/** The runtime calls that end a job's processes, in order. Ending the runtime's client would leave them running. */
export function stopArguments({ sharedName }: ContainerPlan, jobId: string): string[][] {
  if (sharedName) return [['exec', sharedName, 'sh', '-c', killByJobId, 'sh', jobId]];
  // Kill first: podman's `rm -f` alone waits ten seconds for a process that ignores SIGTERM.
  return [
    ['kill', sandboxName(jobId)],
    ['rm', '-f', sandboxName(jobId)],
  ];
}

function sandboxName(jobId: string): string {
  return `agenthooks-${jobId}`;
}

function setUp({ runtime, mounts }: ContainerPlan): string[] {
  // Docker on Linux must run as the user, or root would own the files. The others map the container's root to the user.
  const needsUser = process.platform === 'linux' && basename(runtime) === 'docker';
  return [
    ...(needsUser ? ['--user', `${process.getuid?.()}:${process.getgid?.()}`] : []),
    ...mounts.flatMap(({ source, target, readOnly }) => ['-v', `${source}:${target}${readOnly ? ':ro' : ''}`]),
    // HOME is passed by value, unlike the other variables, because the runtime needs the real one for itself.
    ...['-e', `HOME=${containerHome}`],
  ];
}
