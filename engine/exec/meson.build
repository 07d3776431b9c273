engine_sources += files(
  'detected.c',
  'executor.c',
  'guard.c',
  'holding.c',
  'operator.c',
  'parts.c',
  'scheduler.c',
  'settle.c',
  'tables.c',
  'task.c',
)
