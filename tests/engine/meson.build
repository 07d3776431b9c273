# Each folder adds the stems of its GLib test programs here, as 'folder/stem'.
engine_tests = []
subdir('base')
subdir('table')
subdir('formula')
subdir('formats')
subdir('algorithms')
subdir('aggregates')
subdir('flow')
subdir('inspect')
subdir('jobs')

foreach name : engine_tests
  program = executable(name.underscorify(), name + '.c', dependencies: engine)
  test(name, program, suite: 'engine', protocol: 'tap', timeout: 300)
endforeach
