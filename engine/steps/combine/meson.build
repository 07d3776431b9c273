step_types += ['join', 'lookup', 'union']
engine_sources += files(
  'join.c',
  'lookup.c',
  'near-misses.c',
  'pairing-binding.c',
  'pairing-index.c',
  'pairing-memo.c',
  'pairing-merge.c',
  'pairing-output.c',
  'pairing-product.c',
  'pairing-sql.c',
  'pairing.c',
  'union.c',
)
