engine_sources += files(
  'accumulators.c',
  'aggregate.c',
  'distinct.c',
  'grouping.c',
  'ledger.c',
  'lists.c',
  'medians.c',
  'records.c',
  'runs.c',
  'states.c',
  'strands.c',
  'windows.c',
)
