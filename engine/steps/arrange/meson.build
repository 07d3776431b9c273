step_types += ['sort', 'dedupe', 'sample']
engine_sources += files('dedupe.c', 'sample.c', 'sort.c')
