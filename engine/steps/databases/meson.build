step_types += ['read-database', 'write-database', 'sql', 'script']

engine_sources += files(
  'connection.c',
  'file-query.c',
  'late-rows.c',
  'postgres-writer.c',
  'process.c',
  'read-database.c',
  'script-output.c',
  'script.c',
  'sql.c',
  'sqlite-writer.c',
  'write-database.c',
)
