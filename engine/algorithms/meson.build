engine_sources += files(
  'fold.c',
  'key-table.c',
  'keys.c',
  'merge.c',
  'row-sorter.c',
  'run.c',
  'sorter.c',
)
