engine_sources += files(
  'keys.c',
  'relation.c',
  'rows.c',
  'step.c',
  'totals.c',
)
