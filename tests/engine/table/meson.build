engine_tests += ['table/test-batch', 'table/test-spool', 'table/test-value']
