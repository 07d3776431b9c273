engine_tests += ['jobs/test-preview']
