fuzz_targets = static_library('fuzz-targets',
  'csv.c',
  'flow.c',
  'formula.c',
  'libfuzzer.c',
  'report.c',
  'stored.c',
  'targets.c',
  'workbook.c',
  dependencies: [engine, dependency('libzip')],
)

test('seeds', executable('replay', 'replay.c', link_with: fuzz_targets, dependencies: engine),
  env: {'G_TEST_SRCDIR': meson.current_source_dir()},
  suite: 'fuzz',
  protocol: 'tap',
  timeout: 300,
)

# Only in the folder that build-aux/fuzz sets up.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzz', 'libfuzzer.c', link_with: fuzz_targets, link_args: '-fsanitize=fuzzer', dependencies: engine)
endif
