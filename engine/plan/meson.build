engine_sources += files(
  'clash.c',
  'links.c',
  'plan.c',
  'pushdown.c',
  'record.c',
  'resources.c',
  'stage.c',
)
