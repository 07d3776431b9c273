engine_tests += ['inspect/test-findings']
