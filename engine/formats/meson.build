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

engine_sources += files(
  'database-url.c',
)
