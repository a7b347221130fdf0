// Finds the files and commands that a program in `python -c`, `node -e` or a here-document names in the common calls.

import { homeDirectory } from '../../system/paths.ts';
import type { FileEffect } from '../effects/step.ts';
import { affectGlob } from './name-filters.ts';
import { createQuoteTest, normalizeCode } from './normalize-code.ts';
import { type ProgramCall, readOptions } from './program-call.ts';
import { affect } from './words.ts';

const callKinds: [RegExp, FileEffect['kind']][] = [
  [
    /^(?:read(?:File(?:Sync)?|TextFile|lines|_text|_bytes|_csv|file)?|createReadStream|file_get_contents|dotenv_values|file)$/,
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
const commandCall =
  /\b(?:system|popen|exec(?:Sync)?|shell_exec|subprocess\.\w{3,12})\( ?(?:(['"\x60])((?:(?!\1)[^\n{]){1,999})\1 ?[,)]|\[([^\]]{1,999})\])/g;
const loop =
  /\bfor \(?(?:const |let )?(\w{1,99}) (?:in|of) (?:((?:\w{1,9}\.)?i?glob(?:Sync)?)\((['"][^'"\n]{1,999}['"])|[[(]((?: ?['"][^'"\n]{1,999}['"],?){1,50})[\])])/g;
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
  const { code, filtered } = readProgram(call);
  return [...filtered, ...scanCode(call, code)];
}

/** The scripts, or lists of words, that it hands to the system as they stand. */
export function listInlineCommands(call: ProgramCall): (string | string[])[] {
  if (!/^(?:python[\d.]*|node|bun|tsx|perl|ruby|php)$/.test(call.program)) return [];
  const { code } = readProgram(call);
  // Give up if the program changes directory, since we do not follow where to.
  if (/\bcwd ?[=:]|chdir/.test(code)) return [];
  const isQuoted = createQuoteTest(code);
  return [...code.matchAll(commandCall)].flatMap(({ 2: script, 3: list = '', index }): (string | string[])[] => {
    if (isQuoted(index)) return [];
    const words = list.split(',').map((item) => /^\s*(['"])(.*)\1\s*$/.exec(item)?.[2]);
    return script ? [script] : words.every((word) => word !== undefined) ? [words] : [];
  });
}

/** `filtered` is what it does to its operands, as with `perl -pi`. */
function readProgram(call: ProgramCall): { code: string; filtered: FileEffect[] } {
  const takesFiles = /^(?:perl|ruby)/.test(call.program);
  const codeOptions = takesFiles ? '-e -E' : '-c -e -p -r --eval --print';
  const args = call.args.map((word) => (word === '-pe' && !takesFiles ? '-e' : word));
  const { operands, has, values } = readOptions(args, `${codeOptions} -m -i? -M? -I? -r?`);
  const given = values(codeOptions);
  const code = given.length > 0 ? given.join('\n') : (operands[0] ?? '-') === '-' && !has('-m') ? call.input : '';
  const filters = takesFiles ? has('-n -p -i') : values('-m')[0] === 'json.tool';
  const files = filters ? operands.slice(takesFiles && given.length === 0 ? 1 : 0) : [];
  return {
    code: normalizeCode(call.program, code, operands.slice(given.length > 0 ? 0 : 1)),
    filtered: files.flatMap((word) => affect(call, has('-i') ? 'edit' : 'read', word)),
  };
}

function scanCode(call: ProgramCall, code: string): FileEffect[] {
  const isQuoted = createQuoteTest(code);
  const findCalls = (pattern: RegExp): RegExpExecArray[] =>
    [...code.matchAll(pattern)].filter(({ index }) => !isQuoted(index));
  const variables = new Map([...code.matchAll(assignment)].map(([, name, text]) => [name, text ? [text] : []]));
  const globs = new Set<string>();
  for (const [, name, globber, pattern, list] of findCalls(loop)) {
    // A condition may pass over most of a glob's matches.
    if (globber && /\bif\b/.test(code)) continue;
    const paths = (pattern ?? list ?? '').match(/[^'"]+(?=['"](?:,|$))/g) ?? [];
    variables.set(name, paths);
    if (globber) globs.add(paths[0] ?? '');
  }
  const listPaths = (text: string | undefined, variable: string | undefined): string[] =>
    text === undefined ? (variables.get(variable) ?? []) : [text];
  const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, homeDirectory);
  const describe = (name: string, path: string, rest = ''): FileEffect[] => {
    const second = /^ ?(?:mode ?= ?)?['"]([^'"]*)/.exec(rest)?.[1];
    const opened = /^w/.test(second ?? '') ? 'overwrite' : /^[ax]|^r.?\+/.test(second ?? '') ? 'edit' : 'read';
    const kind = /^open(?:Sync)?$/.test(name) ? opened : callKinds.find(([names]) => names.test(name))?.[1];
    const isGlob = globs.has(path) || (call.program === 'perl' && kind === 'delete');
    // To rewrite each match is an edit, and no discard.
    if (!kind || (isGlob && kind === 'overwrite')) return [];
    const descends = kind === 'move' || /tree|rm_r/.test(name) || rest.includes('recursive');
    const hasTarget = kind === 'move' || /^c(?:opy|p)/.test(name);
    return [
      ...(isGlob ? affectGlob : affect)(call, kind, expandHome(path), descends ? {} : undefined),
      ...(hasTarget && second ? affect(call, 'overwrite', expandHome(second)) : []),
    ];
  };
  return [
    ...findCalls(functionCall).flatMap(([, owner = '', name = '', text, variable, rest]) =>
      // Lists and streams have methods of these names too.
      /^(?:read|write|remove|delete|file|move|copy|write_text|write_bytes)$/.test(name) &&
      !/^(?:os|shutil|fs|File|IO|Bun|Deno)$/.test(owner)
        ? []
        : listPaths(text, variable).flatMap((path) => describe(name, path, rest)),
    ),
    ...findCalls(methodCall).flatMap(([, text, variable, name = '', rest]) =>
      listPaths(text, variable).flatMap((path) => describe(name, path, rest)),
    ),
  ];
}
