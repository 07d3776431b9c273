engine_sources += files(
  'batch.c',
  'calendar.c',
  'column.c',
  'number.c',
  'packed.c',
  'row-errors.c',
  'schema.c',
  'spelling.c',
  'spool.c',
  'table.c',
  'unite.c',
  'value.c',
)
