engine_sources += files(
  'accumulators.c',
  'aggregate.c',
  'grouping.c',
  'lists.c',
  'medians.c',
  'records.c',
  'runs.c',
  'states.c',
  'windows.c',
)
