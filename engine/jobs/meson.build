engine_sources += files(
  'ancestry.c',
  'history.c',
  'inspection.c',
  'partners.c',
  'preview-path.c',
  'preview-report.c',
  'preview-steps.c',
  'preview.c',
  'renaming.c',
  'progress.c',
  'row-pool.c',
  'run.c',
  'sample.c',
  'sampler.c',
  'scan.c',
  'schedule-units.c',
  'schedule.c',
  'show.c',
  'step-results.c',
)

engine_sources += files('changes.c', 'dry-run.c', 'full-check.c', 'lineage.c', 'trace-back.c', 'trace-on.c', 'trace.c')
engine_sources += files('databases.c', 'trust.c')
engine_sources += files('column-profile.c', 'tally.c', 'value-groups.c')
