engine_sources += files(
  'division.c',
  'draw.c',
  'fold.c',
  'key-table.c',
  'keys.c',
  'merge.c',
  'row-sorter.c',
  'run.c',
  'sorter.c',
)
