engine_sources += files(
  'allocate.c',
  'arena.c',
  'budget.c',
  'buffer.c',
  'cancel.c',
  'digest.c',
  'direct-writer.c',
  'error.c',
  'file.c',
  'folder-replacement.c',
  'parallel.c',
  'replacement.c',
  'scratch.c',
  'shared.c',
  'size.c',
  'text.c',
  'unfinished.c',
  'utf8.c',
)

if get_option('b_sanitize') == 'thread'
  engine_sources += files('visible-locks.c')
endif
