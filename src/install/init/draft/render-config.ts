import { Document, visit } from 'yaml';
import { providers } from '../../../providers/table.ts';
import { type DraftHook, type DraftSettings, settingsOf } from './draft.ts';

export function renderConfig(listed: readonly string[], used: readonly string[], hooks: readonly DraftHook[]): string {
  const blocks = hooks
    .filter(({ isLocalOnly }) => !isLocalOnly)
    .map((hook) => {
      const lines = renderHook(hook.name, hook);
      const comment = hook.missing ? `Needs ${hook.missing}, which was not installed.` : hook.comment;
      return indent([
        ...(comment ? [`# ${comment.replace(/\s+/g, ' ')}`] : []),
        ...(hook.missing ? lines.map((line) => `# ${line}`) : lines),
      ]);
    });
  return `# Hooks for git and for coding agents. After a change, run \`agenthooks install\`.

# Any of: ${providers.map(({ name }) => name).join(', ')}. Git needs no listing.
providers: [${listed.join(', ')}]

# Built-in guards. \`agenthooks builtins\` says what each does.
use: [${used.join(', ')}]

hooks:
${blocks.join('\n')}`;
}

export function renderLocalConfig(hooks: readonly DraftHook[]): string | undefined {
  const blocks = hooks.flatMap(({ name, local }) => (local ? indent(renderHook(name, local)) : []));
  if (blocks.length === 0) return undefined;
  return `# Your own hooks, merged over agenthooks.yaml by name. Do not commit this file.\nhooks:\n${blocks.join('\n')}`;
}

function renderHook(name: string, settings: DraftSettings): string[] {
  const document = new Document({ [name]: settingsOf(settings) }, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      // Quote a text that ends in blank lines. As a block, it would also keep the blank line between two hooks.
      if (/\n\s+$/.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
    Seq(_, list) {
      list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/\n$/, '').split('\n');
}

function indent(lines: readonly string[]): string {
  return lines.map((line) => (line ? `  ${line}\n` : '\n')).join('');
}
