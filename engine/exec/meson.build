engine_sources += files(
  'executor.c',
  'holding.c',
  'operator.c',
  'scheduler.c',
  'settle.c',
  'tables.c',
  'task.c',
)
