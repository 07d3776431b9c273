engine_sources += files(
  'allocate.c',
  'arena.c',
  'budget.c',
  'buffer.c',
  'error.c',
  'file.c',
  'parallel.c',
  'replacement.c',
  'shared.c',
  'size.c',
  'text.c',
  'utf8.c',
)
