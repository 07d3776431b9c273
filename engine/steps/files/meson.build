step_types += ['read-csv', 'table', 'write-csv']
engine_sources += files(
  'csv-source.c',
  'read-csv.c',
  'table.c',
  'write-csv.c',
)
