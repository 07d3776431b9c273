engine_sources += files(
  'executor.c',
  'guard.c',
  'holding.c',
  'operator.c',
  'scheduler.c',
  'settle.c',
  'tables.c',
  'task.c',
)
