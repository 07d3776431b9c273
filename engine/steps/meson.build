# Each folder adds its step types here: 'read-csv' is the `rf_step_read_csv` of its read-csv.c.
step_types = []
subdir('files')
subdir('rows')
subdir('columns')
subdir('arrange')
subdir('combine')
subdir('summarize')
subdir('databases')
subdir('flows')

step_list = []
foreach name : step_types
  step_list += 'X(@0@)'.format(name.underscorify())
endforeach
configure_file(output: 'step-list.h', configuration: {'RF_STEP_LIST(X)': ' '.join(step_list)})

engine_sources += files('data-files.c', 'registry.c')
