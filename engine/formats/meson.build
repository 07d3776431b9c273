engine_sources += files(
  'csv-block.c',
  'csv-chunk.c',
  'csv-footer.c',
  'csv-head.c',
  'csv-index.c',
  'csv-layout.c',
  'csv-parser.c',
  'csv-write.c',
  'decoding.c',
  'encoder.c',
  'input.c',
  'unpacker.c',
  'outline.c',
  'totals.c',
  'type-votes.c',
)

# libpq and libsecret are loaded at their first use, so only their headers are needed here.
engine_dependencies += [
  dependency('gmodule-no-export-2.0'),
  dependency('sqlite3', version: '>= 3.37'),
  dependency('libpq').partial_dependency(compile_args: true),
  dependency('libsecret-1').partial_dependency(compile_args: true),
]

engine_sources += files(
  'database-url.c',
  'database.c',
  'keyring.c',
  'library.c',
  'postgres-lines.c',
  'postgres-source.c',
  'postgres.c',
  'shortest.c',
  'sqlite-cursor.c',
  'sqlite-load.c',
  'sqlite-source.c',
  'sqlite.c',
  'text-rows.c',
)
