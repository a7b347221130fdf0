import { Document, type Node, visit } from 'yaml';
import { builtins } from '../../../builtins/table.ts';
import { providers } from '../../../providers/table.ts';
import { type DraftHook, type DraftSettings, settingsOf } from './draft.ts';

export const yamlStyle = { lineWidth: 0, flowCollectionPadding: false };

export function renderConfig(listed: readonly string[], used: readonly string[], hooks: readonly DraftHook[]): string {
  const blocks = hooks.map(dropDefaults).flatMap((hook) => {
    const hasKeys = Object.keys(settingsOf(hook)).length > 0;
    if (!hasKeys && !hook.missing) return [];
    const lines = hasKeys ? renderHook(hook.name, hook) : [];
    const advice = hook.isBuiltin ? ` Once it is, add ${hook.name} to "use".` : '';
    const comment = hook.missing ? `Needs ${hook.missing}, which was not installed.${advice}` : hook.comment;
    return indent([
      ...(comment ? [`# ${comment.replace(/\s+/g, ' ')}`] : []),
      ...(hook.missing ? lines.map((line) => `# ${line}`) : lines),
    ]);
  });
  return `# Hooks for git and for coding agents. After a change, run \`agenthooks install\`.

# Any of: ${providers.map(({ name }) => name).join(', ')}. Git needs no listing.
providers: [${listed.join(', ')}]

# Built-in hooks. \`agenthooks builtins\` says what each does.
use: [${used.join(', ')}]

hooks:
${blocks.join('\n')}`;
}

function dropDefaults(hook: DraftHook): DraftHook {
  const isUsual = hook.isBuiltin && String(hook.on) === String(builtins[hook.name]?.settings.on);
  return isUsual ? { ...hook, on: undefined } : hook;
}

function renderHook(name: string, settings: DraftSettings): string[] {
  return new Document({ [name]: createSettingsNode(settings) }).toString(yamlStyle).replace(/\n$/, '').split('\n');
}

export function createSettingsNode(settings: DraftSettings): Node {
  const node = new Document().createNode(settingsOf(settings), { aliasDuplicateObjects: false });
  visit(node, {
    Scalar(_, scalar) {
      // Quote a text that ends in blank lines. As a block, it would also keep the blank line between two hooks.
      if (/\n\s+$/.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
    Seq(_, list) {
      list.flow = true;
    },
  });
  return node;
}

function indent(lines: readonly string[]): string {
  return lines.map((line) => (line ? `  ${line}\n` : '\n')).join('');
}
