engine_tests += [
  'algorithms/test-draw',
  'algorithms/test-id-cache',
  'algorithms/test-key-table',
  'algorithms/test-keys',
  'algorithms/test-sorter',
  'algorithms/test-spilling',
]
