engine_sources += files(
  'preview.c',
  'run.c',
  'show.c',
  'step-results.c',
)
