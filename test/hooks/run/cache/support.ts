import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, projectRoot } from '../../../support/sandbox.ts';
import { findTool } from '../../../support/tools.ts';

export const peers = join(projectRoot, 'tools/peers/node_modules');
export const ownPackages = join(projectRoot, 'node_modules');
export const hasTools = existsSync(join(peers, 'prettier'));

const programs = {
  prettier: ['prettier', 'bin/prettier.cjs'],
  eslint: ['eslint', 'bin/eslint.js'],
  tsc: ['typescript', 'bin/tsc'],
  biome: ['@biomejs/biome', 'bin/biome'],
};

/** A project with its own copy of these real tools, which a test may change. Their dependencies are links. */
export async function createToolProject(use, files, { from = peers, hooks = {} } = {}) {
  const box = await createSandbox();
  const used = use.map((tool) => tool.replace(/-format$/, ''));
  const copied = used.flatMap((tool) => programs[tool]?.[0] ?? []);
  mkdirSync(box.path('node_modules/.bin'), { recursive: true });
  for (const name of readdirSync(from).filter((each) => !/^(\.|@types$)/.test(each))) {
    const [source, target] = [join(from, name), box.path(`node_modules/${name}`)];
    if (copied.includes(name)) cpSync(realpathSync(source), target, { recursive: true });
    else symlinkSync(source, target);
  }
  for (const tool of used.filter((each) => programs[each]))
    symlinkSync(join('..', ...programs[tool]), box.path(`node_modules/.bin/${tool}`));
  for (const tool of used.filter((each) => !programs[each] && findTool(each)))
    symlinkSync(findTool(tool), box.path(`node_modules/.bin/${tool}`));
  for (const [name, text] of Object.entries({ '.gitignore': 'node_modules\n*.local.*\ngenerated\n', ...files }))
    box.write(name, text);
  await box.install({ providers: 'claude', use, hooks });
  return {
    ...box,
    /** What became of each hook at the latest event that had any. */
    readHooks: async () => {
      const firings = JSON.parse((await box.agenthooks(['log', '--json'])).stdout);
      return Object.fromEntries(firings.findLast(({ hooks }) => hooks.length).hooks.map((hook) => [hook.name, hook]));
    },
  };
}
