executable('generate', 'generate.c', dependencies: dependency('glib-2.0'))
