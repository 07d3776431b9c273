engine_tests += ['table/test-batch', 'table/test-spool', 'table/test-utf8', 'table/test-value']
