engine_sources += files(
  'known-workspaces.c',
  'results.c',
  'rows-reader.c',
  'rows-writer.c',
  'sample.c',
  'samples.c',
  'workspace.c',
)
