engine_sources += files(
  'history.c',
  'preview.c',
  'renaming.c',
  'run.c',
  'show.c',
  'step-results.c',
)

engine_sources += files('trust.c')
