engine_sources += files(
  'backlog.c',
  'clean.c',
  'convert.c',
  'fill.c',
  'formula.c',
  'rename.c',
  'rewriter.c',
  'select.c',
  'split.c',
  'splitter.c',
)
step_types += ['formula', 'select', 'rename', 'convert', 'split', 'clean', 'fill']
