engine_tests += [
  'formula/test-functions',
  'formula/test-operators',
  'formula/test-scope',
  'formula/test-syntax',
]
