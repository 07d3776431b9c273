test('window/test-clauses', executable('test-clauses', 'test-clauses.c', dependencies: editor_model),
  suite: 'window',
  protocol: 'tap',
)

test('window', python,
  args: pytest_arguments + [meson.current_source_dir()],
  env: pytest_environment,
  depends: editor,
  suite: 'window',
  priority: 2,
  timeout: 900,
)

test('window/test-exploring', executable('test-exploring', 'test-exploring.c', dependencies: editor_model),
  suite: 'window',
  protocol: 'tap',
)

test('window/test-translation', executable('test-translation', 'test-translation.c', dependencies: editor_model),
  suite: 'window',
  protocol: 'tap',
)
