import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { debugError } from '../../system/debug.ts';

interface SandboxPolicy {
  type: string;
  writable_roots?: string[];
  network_access?: boolean;
  exclude_tmpdir_env_var?: boolean;
  exclude_slash_tmp?: boolean;
}

/**
 * The `thread/resume` parameters that put a thread back in the sandbox of its last turn, as its rollout file records it.
 * Left alone, Codex resumes a `workspace-write` thread in the configured mode, which may be wider.
 */
export async function readSandboxParameters(rollout: string | null | undefined): Promise<object | undefined> {
  if (!rollout) return undefined;
  const policy = await readLastPolicy(rollout).catch((error) => debugError("reading a thread's last sandbox", error));
  if (policy?.type === 'read-only' || policy?.type === 'danger-full-access') return { sandbox: policy.type };
  if (policy?.type !== 'workspace-write') return undefined;
  const { writable_roots = [], network_access = false } = policy;
  const { exclude_tmpdir_env_var = false, exclude_slash_tmp = false } = policy;
  const settings = { writable_roots, network_access, exclude_tmpdir_env_var, exclude_slash_tmp };
  return { sandbox: policy.type, config: { sandbox_workspace_write: settings } };
}

async function readLastPolicy(rollout: string): Promise<SandboxPolicy | undefined> {
  let last = '{}';
  for await (const line of createInterface({ input: createReadStream(rollout) })) {
    // Inside a string the quotes would be escaped, so no prompt or output can pass for this.
    if (/^\{[^{]*"type":"turn_context"/.test(line)) last = line;
  }
  const { sandbox_policy: policy, active_permission_profile: profile } = JSON.parse(last).payload ?? {};
  // A named profile gives no policy, since Codex records only an approximation of it, which can be wider. Built-in
  // profiles start with a colon.
  return profile?.id && !profile.id.startsWith(':') ? undefined : policy;
}
