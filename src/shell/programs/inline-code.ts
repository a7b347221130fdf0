// Finds the files that a program in `python -c`, `node -e` or a here-document names outright in the common calls.
import { homeDirectory } from '../../system/paths.ts';
import type { FileEffect } from '../effects/step.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { affect } from './words.ts';

const callKinds: [RegExp, FileEffect['kind']][] = [
  [
    /^(?:read(?:File(?:Sync)?|TextFile|lines|_text|_bytes|_csv)?|createReadStream|file_get_contents|dotenv_values|file)$/,
    'read',
  ],
  [
    /^(?:write(?:File(?:Sync)?|TextFile|_text|_bytes)?|createWriteStream|file_put_contents|truncate(?:Sync)?)$/,
    'overwrite',
  ],
  [/^(?:appendFile(?:Sync)?|touch|chmod(?:Sync)?)$/, 'edit'],
  [/^(?:(?:rm|rmdir|unlink|remove)(?:Sync)?|rmtree|remove_tree|rm_rf?|rm_f|delete)$/, 'delete'],
  [/^(?:copy(?:2|file|tree|File(?:Sync)?)?|cp(?:Sync)?)$/, 'read'],
  [/^(?:rename(?:Sync)?|move)$/, 'move'],
];

// A string or a variable, perhaps inside calls that only make a path of it.
const value = String.raw`(?:(?:[\w.]{0,20}(?:Path|expanduser|resolve)\(|[\w.]{0,20}join\((?:[\w.]{0,20}cwd\(\)|__dirname), ?){0,2}(?:[rf]?['"\x60]([^'"\x60\n{]{1,999})['"\x60]|(\w{1,99}))\)?)`;
const assignment = new RegExp(String.raw`\b(\w{1,99}) ?= ?${value}(?= *(?:[;\n]|$))`, 'g');
const functionCall = new RegExp(
  String.raw`(?:\b(\w{1,99})\.)?\b(\w{1,20})\((?= ?${value}\)? ?(?:\)|,([^)\n]{0,999})))`,
  'g',
);
const methodCall = new RegExp(
  String.raw`(?<![\w.])${value}(?:\.\w{1,20}\(\))?\.(\w{4}_text|\w{5}_text|\w+_bytes|unlink|touch|open)\((?=([^)\n]{0,99}))`,
  'g',
);

export function listInlineEffects(call: ProgramCall): FileEffect[] {
  const takesFiles = /^(?:perl|ruby)/.test(call.program);
  const codeOptions = takesFiles ? '-e -E' : '-c -e -p -r --eval --print';
  const args = call.args.map((word) => (word === '-pe' && !takesFiles ? '-e' : word));
  const { operands, has, values } = readOptions(args, `${codeOptions} -m -i? -M? -I?`);
  const given = values(codeOptions);
  const code = given.length > 0 ? given.join('\n') : (operands[0] ?? '-') === '-' && !has('-m') ? call.input : '';
  const filters = takesFiles ? has('-n -p -i') : values('-m')[0] === 'json.tool';
  const files = filters ? operands.slice(takesFiles && given.length === 0 ? 1 : 0) : [];
  return [...files.flatMap((word) => affect(call, has('-i') ? 'edit' : 'read', word)), ...scanCode(call, code)];
}

function scanCode(call: ProgramCall, code: string): FileEffect[] {
  const constants = new Map([...code.matchAll(assignment)].map(([, name, text]) => [name, text]));
  const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, homeDirectory);
  const describe = (name: string, path: string | undefined, rest = ''): FileEffect[] => {
    const second = /^ ?(?:mode ?= ?)?['"]([^'"]*)/.exec(rest)?.[1];
    const opened = /^w/.test(second ?? '') ? 'overwrite' : /^[ax]|^r.?\+/.test(second ?? '') ? 'edit' : 'read';
    const kind = /^open(?:Sync)?$/.test(name) ? opened : callKinds.find(([names]) => names.test(name))?.[1];
    if (!kind || path === undefined) return [];
    const descends = kind === 'move' || /tree|rm_r/.test(name) || rest.includes('recursive');
    const hasTarget = kind === 'move' || /^c(?:opy|p)/.test(name);
    return [
      ...affect(call, kind, expandHome(path), descends ? {} : undefined),
      ...(hasTarget && second ? affect(call, 'overwrite', expandHome(second)) : []),
    ];
  };
  return [
    ...[...code.matchAll(functionCall)].flatMap(([, owner = '', name = '', text, variable, rest]) =>
      // Lists and streams have methods of these names too.
      /^(?:read|write|remove|delete|file|move|copy|write_text|write_bytes)$/.test(name) &&
      !/^(?:os|shutil|fs|File|IO|Bun|Deno)$/.test(owner)
        ? []
        : describe(name, text ?? constants.get(variable), rest),
    ),
    ...[...code.matchAll(methodCall)].flatMap(([, text, variable, name = '', rest]) =>
      describe(name, text ?? constants.get(variable), rest),
    ),
  ];
}
