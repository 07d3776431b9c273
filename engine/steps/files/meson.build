step_types += ['read-csv', 'table', 'write-csv']
engine_sources += files(
  'csv-increment.c',
  'csv-parts.c',
  'csv-source.c',
  'file-columns.c',
  'file-queue.c',
  'file-source.c',
  'file-writer.c',
  'folder-keys.c',
  'read-csv.c',
  'table-settings.c',
  'table.c',
  'write-csv.c',
)

step_types += ['read-parquet']
engine_sources += files('read-parquet.c')

step_types += ['read-excel', 'write-excel', 'read-json', 'write-json']
engine_sources += files('read-excel.c', 'read-json.c', 'write-excel.c', 'write-json.c')
