# A sanitizer's first report fails the test.
add_test_setup('default',
  is_default: true,
  exclude_suites: ['spark'],
  env: {'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1', 'G_SLICE': 'always-malloc'},
)
# Spark's runs here are too short to gain from Java's optimizing compiler.
add_test_setup('spark', env: {
  'JAVA_TOOL_OPTIONS': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
  'SPARK_LOCAL_IP': '127.0.0.1',
})

subdir('engine')
subdir('bench')
subdir('random')
subdir('fuzz')
subdir('faults')
subdir('fixtures')

# The system's own Python, since that is the one that its packages are for.
python = find_program('/usr/bin/python3', 'python3')
pytest_arguments = ['-B', '-m', 'pytest', '--quiet']
pytest_environment = {
  'RIFFLE': meson.project_build_root() / 'app/riffle',
  'RIFFLE_CANCEL_FLOW': cancel_flow.full_path(),
  'RIFFLE_FAULT_INJECTOR': fault_injector.full_path(),
  'RIFFLE_RUN_FLOW': run_flow.full_path(),
}

foreach suite : ['commands', 'faults', 'fixtures', 'layout', 'random', 'spark', 'sql']
  test(suite, python,
    args: pytest_arguments + [meson.current_source_dir() / suite],
    env: pytest_environment,
    suite: suite,
    priority: 1,
    timeout: suite == 'spark' ? 3600 : 1800,
  )
endforeach

subdir('window')
