engine_sources += files(
  'results.c',
  'rows-reader.c',
  'rows-writer.c',
  'sample.c',
  'samples.c',
  'workspace.c',
)
