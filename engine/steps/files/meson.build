step_types += [
  'read-csv', 'read-excel', 'read-json', 'read-parquet', 'table',
  'write-csv', 'write-excel', 'write-json',
]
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
  'read-excel.c',
  'read-json.c',
  'read-parquet.c',
  'table-settings.c',
  'table.c',
  'write-csv.c',
  'write-excel.c',
  'write-json.c',
)
