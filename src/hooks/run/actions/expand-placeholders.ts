import { findPlaceholders, type Placeholder } from '../../../config/placeholders.ts';

export interface ExpandedScript {
  script: string;
  /** The variable that each placeholder other than `{files}` reads, by the placeholder's name. */
  variables: Map<string, string>;
}

/** Turns `{files}` into the shell's arguments, and other placeholders into variables, so no value enters the script. */
export function expandPlaceholders(source: string): ExpandedScript {
  const variables = new Map<string, string>();
  let script = '';
  let copied = 0;
  for (const placeholder of findPlaceholders(source)) {
    const { name, start, end } = placeholder;
    if (name !== 'files') variables.set(name, `AGENTHOOKS_${/\d/.test(name) ? `ARG_${name}` : name.toUpperCase()}`);
    script += source.slice(copied, start) + renderReference(placeholder, variables.get(name));
    copied = end;
  }
  return { script: script + source.slice(copied), variables };
}

function renderReference({ quoting }: Placeholder, variable: string | undefined): string {
  const reference = variable ? `\${${variable}}` : '$@';
  if (quoting === 'double' || quoting === 'here-document') return reference;
  return quoting === 'single' ? `'"${reference}"'` : `"${reference}"`;
}
