import { editJsonFile } from '../../../system/edit/json-document.ts';
import { addProperty, replaceValue } from '../../../system/edit/json-edit.ts';
import { dependsOn, type Project } from '../detect/project.ts';

// A step that sets up a tool, with what may keep it from running in CI, and what may hide its failure.
const setupStep =
  /^(?<guard>.*\|\| *)?(?:npx |yarn |pnpm (?:exec )?)?(?<tool>husky|lefthook)(?: [\w./-]+)*(?: *\|\| *(?:true|exit 0|:))?$/;

/**
 * Edits the `prepare` script, so that where `npm install` gave a teammate the old hooks, it gives them ours. Returns
 * whether it does. `retired` are the tools that have nothing left to run. The script fails where agenthooks is
 * missing, since otherwise that teammate would have no hooks and not know.
 */
export function handOverPrepareScript(project: Project, retired: readonly string[]): boolean {
  const manifest = project.manifests.get('.');
  const { prepare = '', postinstall = '' } = manifest?.scripts ?? {};
  const all = `${prepare}\n${postinstall}`;
  if (!/husky|lefthook|agenthooks install/.test(all) && !dependsOn(manifest, 'lefthook')) return false;
  let isCalled = all.includes('agenthooks install');
  const steps = prepare.split(/ *&& */).flatMap((step) => {
    const { guard = '', tool = '' } = setupStep.exec(step)?.groups ?? {};
    if (!retired.includes(tool)) return step || [];
    if (isCalled) return [];
    isCalled = true;
    return `${guard}agenthooks install`;
  });
  if (!isCalled) steps.push('agenthooks install');
  if (steps.join(' && ') === prepare) return true;
  editJsonFile(project.edits, project.path('package.json'), (json) => {
    const set = manifest?.scripts?.prepare === undefined ? addProperty : replaceValue;
    set(json, ['scripts', 'prepare'], steps.join(' && '));
  });
  return true;
}
