engine_dependencies = [
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('gio-unix-2.0'),
  dependency('json-glib-1.0', version: '>= 1.6'),
  dependency('libisal'),
  dependency('libpcre2-8'),
  dependency('libxxhash'),
  dependency('libzstd'),
  dependency('threads'),
  cc.find_library('csv'),
  cc.find_library('m'),
]

# Each folder uses only those before it.
engine_sources = []
subdir('base')
subdir('table')
subdir('formula')
subdir('formats')
subdir('exec')
subdir('algorithms')
subdir('aggregates')
subdir('flow')
subdir('sql')
subdir('steps')
subdir('store')
subdir('plan')
subdir('backends')
subdir('inspect')
subdir('jobs')

engine_library = static_library('riffle', engine_sources,
  dependencies: engine_dependencies,
  override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
)

engine = declare_dependency(
  link_with: engine_library,
  include_directories: include_directories('.'),
  dependencies: engine_dependencies,
)
