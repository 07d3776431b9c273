engine_sources += files(
  'group.c',
  'pivot.c',
  'profile.c',
  'summary-sql.c',
  'summary.c',
  'unpivot.c',
  'window.c',
)

step_types += ['group', 'pivot', 'unpivot', 'window', 'profile']
