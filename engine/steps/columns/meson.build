engine_sources += files(
  'clean.c',
  'convert.c',
  'fill.c',
  'formula.c',
  'held-rows.c',
  'rename.c',
  'rewriter.c',
  'select.c',
  'split.c',
  'splitter.c',
)
step_types += ['formula', 'select', 'rename', 'convert', 'split', 'clean', 'fill']
