engine_tests += ['flow/test-json', 'flow/test-files', 'flow/test-edits', 'flow/test-excerpt', 'flow/test-binding', 'flow/test-declarations']
