engine_tests += ['jobs/test-preview']
engine_tests += ['jobs/test-renaming']
engine_tests += ['jobs/test-insight']
engine_tests += ['jobs/test-databases']
