engine_sources += files(
  'export.c',
  'peek.c',
  'script.c',
  'translation.c',
)

engine_sources += files(
  'spark-csv.c',
  'spark-draw.c',
  'spark-excerpt.c',
  'spark-exchange.c',
  'spark-files.c',
  'spark-job.c',
  'spark-launch.c',
  'spark-lines.c',
  'spark-outputs.c',
  'spark-parquet.c',
  'spark-parts.c',
  'spark-plain-rows.c',
  'spark-profiles.c',
  'spark-results.c',
  'spark-session.c',
  'spark-sources.c',
  'spark-tally.c',
  'spark.c',
)
