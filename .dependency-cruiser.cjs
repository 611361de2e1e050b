// Biome holds the direction between the groups of core/. This keeps the folders inside a group off any cycle.
module.exports = {
  forbidden: [
    {
      name: 'no-folder-cycles',
      comment: 'Two folders depend on each other. Move what they share into the lower one.',
      severity: 'error',
      scope: 'folder',
      from: { path: '^core/' },
      to: { circular: true },
    },
  ],
  options: { includeOnly: '^core/', tsPreCompilationDeps: true },
};
