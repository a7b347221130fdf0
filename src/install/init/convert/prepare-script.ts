import { editJsonFile } from '../../../system/edit/json-document.ts';
import { addProperty, replaceValue } from '../../../system/edit/json-edit.ts';
import { dependsOn, type Project } from '../detect/project.ts';

/**
 * Edits the `prepare` script, so that where `npm install` gave a teammate the old hooks, it gives them ours. Returns
 * whether it does. `retired` are the tools that have nothing left to run.
 */
export function handOverPrepareScript(project: Project, retired: readonly string[]): boolean {
  const manifest = project.manifests.get('.');
  const { prepare = '', postinstall = '' } = manifest?.scripts ?? {};
  const all = `${prepare}\n${postinstall}`;
  if (!/husky|lefthook/.test(all) && !dependsOn(manifest, 'lefthook')) return false;
  const isRetired = (step: string): boolean =>
    retired.includes(/^(?:npx |yarn |pnpm (?:exec )?)?(husky|lefthook)(?: [\w./-]+)*$/.exec(step)?.[1] ?? '');
  const steps = prepare.split(/ *&& */).filter((step) => step !== '' && !isRetired(step));
  // Unless agenthooks is a dependency, a teammate may lack it, and their install must not fail for that. It is `exit 0`
  // because Windows has no `true`.
  const optional = steps.length > 0 ? '(agenthooks install || exit 0)' : 'agenthooks install || exit 0';
  if (!/agenthooks install/.test(all)) steps.push(dependsOn(manifest, 'agenthooks') ? 'agenthooks install' : optional);
  editJsonFile(project.edits, project.path('package.json'), (json) => {
    const set = manifest?.scripts?.prepare === undefined ? addProperty : replaceValue;
    set(json, ['scripts', 'prepare'], steps.join(' && '));
  });
  return true;
}
