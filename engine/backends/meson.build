engine_sources += files(
  'export.c',
  'peek.c',
  'script.c',
  'translation.c',
)
