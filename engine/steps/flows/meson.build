step_types += ['subflow', 'flow-input', 'flow-output']
engine_sources += files(
  'flow-input.c',
  'flow-output.c',
  'passing.c',
  'subflow.c',
)
