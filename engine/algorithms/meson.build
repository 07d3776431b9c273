engine_sources += files(
  'division.c',
  'draw.c',
  'fold.c',
  'id-cache.c',
  'key-table.c',
  'keys.c',
  'leaders.c',
  'merge.c',
  'row-sorter.c',
  'run.c',
  'screen.c',
  'sorter.c',
)
