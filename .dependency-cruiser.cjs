const { readdirSync } = require('node:fs');
const { join } = require('node:path');

// A folder imports only from the rows below its own.
const layers = [
  ['cli'],
  ['install', 'modes'],
  ['warm'],
  ['hooks/agent'],
  ['hooks/git'],
  ['hooks/background'],
  ['hooks/report'],
  ['hooks/run'],
  ['hooks/match'],
  ['builtins'],
  ['dispatch', 'relay'],
  ['findings'],
  ['jobs', 'launch-context'],
  ['sessions', 'detach'],
  ['providers', 'checkpoints'],
  ['config', 'git', 'store', 'shell'],
  ['secrets'],
  ['protocol', 'system'],
];

// A folder with subfolders keeps at most this many files beside them: its entry points and shared types.
const looseFileLimit = 4;
// Its loose files are unrelated one-job utilities, which no subfolder would describe.
const mayHoldLooseFiles = ['src/system'];

const directionRules = layers.flatMap((layer, index) =>
  layer.map((folder) => ({
    name: `${folder}-imports-downwards`,
    severity: 'error',
    from: { path: `^src/${folder}/` },
    to: { path: '^src/', pathNot: `^src/(${[folder, ...layers.slice(index + 1).flat()].join('|')})/` },
  })),
);

/** The folders, from this one down, that mix subfolders with too many loose files. */
function listHeaps(folder) {
  const entries = readdirSync(join(__dirname, folder), { withFileTypes: true });
  const subfolders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => `${folder}/${name}`);
  const isHeap = subfolders.length > 0 && entries.length - subfolders.length > looseFileLimit;
  return [...(isHeap && !mayHoldLooseFiles.includes(folder) ? [folder] : []), ...subfolders.flatMap(listHeaps)];
}

const heapRules = listHeaps('src').map((folder) => ({
  name: 'no-heap-beside-subfolders',
  severity: 'error',
  from: {},
  to: { path: `^${folder}/[^/]+$` },
}));

module.exports = {
  forbidden: [
    ...directionRules,
    ...heapRules,
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'known-folders-only',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: `^src/(${layers.flat().join('|')})/` },
    },
    {
      name: 'modes-only-from-the-entry',
      severity: 'error',
      from: { pathNot: '^src/(entry\\.ts$|modes/)' },
      to: { path: '^src/modes/' },
    },
    {
      name: 'providers-through-their-table',
      severity: 'error',
      from: { pathNot: '^src/providers/((?!contracts/|shared/)[^/]+/|table\\.ts$)' },
      to: { path: '^src/providers/(?!contracts/|shared/)[^/]+/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
