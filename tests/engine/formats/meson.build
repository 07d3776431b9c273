engine_tests += ['formats/test-csv-readers']
