engine_tests += ['aggregates/test-spilling']
