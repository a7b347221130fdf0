import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createSandbox, projectRoot } from '../../support/sandbox.ts';
import type { AgentOptions, Driver } from './driver.ts';
import { claude } from './drivers/claude.ts';
import { codex } from './drivers/codex.ts';
import { copilot } from './drivers/copilot.ts';
import { gemini } from './drivers/gemini.ts';
import { kimi } from './drivers/kimi.ts';
import { opencode } from './drivers/opencode.ts';
import { startModel } from './model.ts';
import type { Script } from './steps.ts';

export const drivers: Driver[] = [claude, codex, gemini, copilot, opencode, kimi];

const agentPrograms = join(projectRoot, 'tools', 'agents', 'node_modules', '.bin');

type TurnOptions = { prompt?: string; flags?: string[]; resume?: string; cwd?: string; env?: Record<string, string> };

/** A new sandbox with one agent in it. `install` takes the config's `hooks`, and lists that agent as the provider. */
export async function createAgentSandbox(driver: Driver, options?: AgentOptions) {
  const sandbox = await createSandbox();
  const agent = await addAgent(sandbox, driver, options);
  const install = (hooks, args?) => sandbox.install({ providers: [driver.name], hooks }, args);
  return { sandbox, agent, model: agent.model, install };
}

/** Puts a real agent on the sandbox's PATH, with a scripted model of its own. Call it before `agenthooks install`. */
export async function addAgent(sandbox, driver: Driver, options: AgentOptions = {}) {
  if (!existsSync(join(agentPrograms, driver.program))) {
    throw new Error(`${driver.program} is not installed. Run \`node scripts/install-tools.ts agents\`.`);
  }
  if (!sandbox.env.PATH.includes(agentPrograms)) sandbox.env.PATH = `${agentPrograms}:${sandbox.env.PATH}`;
  // The agents that run on Node would otherwise compile their bundles afresh in every test.
  sandbox.env.NODE_COMPILE_CACHE = join(projectRoot, 'dist', 'compile-cache');
  const model = await startModel(driver.protocol, driver.toToolCall);
  driver.configure(sandbox, model.url, options);

  /** Runs one headless turn, after appending `script` to the model's. */
  const run = async (script: Script = [], turn: TurnOptions = {}) => {
    const { prompt = 'Do the task.', flags = [], resume, cwd = sandbox.root, env } = turn;
    model.script(script);
    const args = driver.listArguments({ prompt, flags, resume }, options);
    const subprocess = sandbox.run(driver.program, args, { input: prompt, cwd, env, all: true });
    endWithTest(subprocess);
    const { stdout, stderr, all, exitCode } = await subprocess;
    const events = stdout
      .split('\n')
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
    return { exitCode, output: all, stderr, events, ...driver.readTurn(events) };
  };

  return { name: driver.name, model, run };
}

export function endWithTest(subprocess) {
  onTestFinished(async () => {
    subprocess.kill();
    await subprocess;
  });
}
