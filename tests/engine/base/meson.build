engine_tests += ['base/test-parallel', 'base/test-utf8']
