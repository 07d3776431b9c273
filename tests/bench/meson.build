executable('generate', 'generate.c', dependencies: dependency('glib-2.0'))
executable('edit-preview', 'edit-preview.c', dependencies: engine)
executable('inspect-edits', 'inspect-edits.c', dependencies: engine)
executable('timed-editor', 'timed-editor.c',
  objects: editor.extract_all_objects(recursive: false),
  dependencies: [editor_model, editor_toolkit],
)
