engine_tests += ['table/test-batch', 'table/test-plain-numbers', 'table/test-spool', 'table/test-value']
