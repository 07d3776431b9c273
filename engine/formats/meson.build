engine_sources += files(
  'csv-block.c',
  'csv-chunk.c',
  'csv-index.c',
  'csv-layout.c',
  'csv-parser.c',
  'csv-write.c',
  'decoding.c',
  'input.c',
  'unpacker.c',
  'type-votes.c',
)

engine_sources += files(
  'database-url.c',
)
