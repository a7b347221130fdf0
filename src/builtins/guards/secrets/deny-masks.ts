// An agent that has seen a mask may write it back, in the place of the value that it stands for.
import type { ProjectSecrets } from '../../../git/repository/project-secrets.ts';
import { listMaskNames } from '../../../secrets/mask.ts';
import { isTokenName } from '../../../secrets/tokens.ts';
import { analyzeCall, type ToolCall } from '../../../shell/effects/analyze-script.ts';
import { listStrings } from '../../../system/json.ts';

/** Why the call must not run, if it would write one of our masks to a file. */
export function findWrittenMask(call: ToolCall, secrets: ProjectSecrets): string | undefined {
  // Only a name that we would have put there counts, so that a text about masks can be written.
  const name = listMaskNames(readWrittenText(call)).find(
    (each) => isTokenName(each) || secrets.listCandidates().some((secret) => secret.name === each),
  );
  return (
    name &&
    `This would write the mask of ${name} into a file, and a mask is not the value. Leave that line as it is, with a smaller edit, or have the code read the value from the environment.`
  );
}

function readWrittenText(call: ToolCall): string {
  const { tool } = call;
  // A mask may be taken out of a file: what an edit replaces, or a patch removes, is not written.
  const texts = tool?.class === 'edit' ? listStrings(tool.input, /^old|^instruction$|^explanation$/i) : [];
  const writes = analyzeCall(call).steps.some(({ effects }) =>
    effects.some(({ kind, path }) => (kind === 'edit' || kind === 'overwrite') && !path?.startsWith('/dev/')),
  );
  return [...texts, (writes && tool?.command) || '']
    .map((text) => (text.includes('*** Begin Patch') ? text.replace(/^[- ].*/gm, '') : text))
    .join('\n');
}
