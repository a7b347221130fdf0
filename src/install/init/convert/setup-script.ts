import { editJsonFile } from '../../../system/edit/json-document.ts';
import { addProperty, replaceValue } from '../../../system/edit/json-edit.ts';
import { dependsOn, type Project } from '../detect/project.ts';

// A step that sets up a tool, with what may keep it from running in CI, and what may hide its failure.
const setupStep =
  /^(?<guard>.*\|\| *)?(?:npx |bunx |yarn |pnpm (?:exec )?)?(?<tool>husky|lefthook)(?: [\w./-]+)*(?<fallback>(?: [12&]?> ?(?:\/dev\/null|&1))* *\|\| *(?:true|exit 0|:|echo [^;&|]*))?$/;

export interface SetupScript {
  name: 'prepare' | 'postinstall';
  /** The step that it replaces passed where its tool was missing. */
  wasOptional: boolean;
}

/**
 * Edits the script by which `npm install` gave a teammate the old hooks, so that it gives them ours. Returns it, if
 * there is one. `retired` are the tools that have nothing left to run. The script fails where agenthooks is missing,
 * since otherwise that teammate would have no hooks and not know.
 */
export function handOverSetupScript(project: Project, retired: readonly string[]): SetupScript | undefined {
  const manifest = project.manifests.get('.');
  const scripts = manifest?.scripts ?? {};
  const naming = (text: RegExp): SetupScript['name'] | undefined =>
    (['prepare', 'postinstall'] as const).find((each) => text.test(scripts[each] ?? ''));
  // lefthook's package sets itself up. Since version 2, Yarn runs no `prepare` on install.
  const isImplied = dependsOn(manifest, 'lefthook') && !project.has('.yarnrc.yml');
  const ours = naming(/agenthooks install/);
  const name = naming(/husky|lefthook/) ?? ours ?? (isImplied ? 'prepare' : undefined);
  if (!name) return undefined;
  let isCalled = ours !== undefined;
  let wasOptional = false;
  const steps = (scripts[name] ?? '').split(/ *&& */).flatMap((step) => {
    const { guard = '', tool = '', fallback } = setupStep.exec(step)?.groups ?? {};
    if (!retired.includes(tool)) return step || [];
    if (isCalled) return [];
    isCalled = true;
    wasOptional = fallback !== undefined;
    return `${guard}agenthooks install`;
  });
  if (!isCalled) steps.push('agenthooks install');
  editJsonFile(project.edits, project.path('package.json'), (json) => {
    const set = scripts[name] === undefined ? addProperty : replaceValue;
    if (steps.join(' && ') !== scripts[name]) set(json, ['scripts', name], steps.join(' && '));
  });
  return { name: ours ?? name, wasOptional };
}
