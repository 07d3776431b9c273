engine_tests += ['formats/test-csv-layout', 'formats/test-csv-readers']
