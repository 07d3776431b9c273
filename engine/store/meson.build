engine_sources += files(
  'results.c',
  'rows-reader.c',
  'rows-writer.c',
  'workspace.c',
)
