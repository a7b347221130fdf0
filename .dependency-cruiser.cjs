// A folder imports only from the lines below its own.
const layers = [
  ['cli'],
  ['install'],
  ['hooks'],
  ['dispatch', 'relay'],
  ['jobs', 'launch-context'],
  ['sessions', 'detach'],
  ['providers'],
  ['config', 'git', 'store'],
  ['protocol', 'system'],
];

const directionRules = layers.flatMap((layer, index) =>
  layer.map((folder) => ({
    name: `${folder}-imports-downwards`,
    severity: 'error',
    from: { path: `^src/${folder}/` },
    to: { path: '^src/', pathNot: `^src/(${[folder, ...layers.slice(index + 1).flat()].join('|')})/` },
  })),
);

module.exports = {
  forbidden: [
    ...directionRules,
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'known-folders-only',
      severity: 'error',
      from: {},
      to: { path: '^src/', pathNot: `^src/(${layers.flat().join('|')})/` },
    },
    {
      name: 'providers-through-their-table',
      severity: 'error',
      from: { pathNot: '^src/providers/([^/]+/|table\\.ts$)' },
      to: { path: '^src/providers/[^/]+/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
