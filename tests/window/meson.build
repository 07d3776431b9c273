foreach name : ['test-clauses', 'test-exploring', 'test-file-watch', 'test-subflow-sessions', 'test-translation']
  test('window' / name, executable(name, name + '.c', dependencies: editor_model),
    suite: 'window',
    protocol: 'tap',
    timeout: 120,
  )
endforeach

window_programs = [
  executable('keep-saving', 'keep-saving.c', dependencies: editor_model),
  executable('random-actions', 'random-actions.c',
    objects: editor.extract_all_objects(recursive: false),
    dependencies: [editor_model, editor_toolkit],
  ),
]

test('window', python,
  args: pytest_arguments + [meson.current_source_dir()],
  env: pytest_environment,
  depends: [editor, window_programs],
  suite: 'window',
  priority: 2,
  timeout: 2400,
)
