engine_dependencies += dependency('gmp')

engine_sources += files(
  'decimal.c',
  'sum.c',
  'wide.c',
)
