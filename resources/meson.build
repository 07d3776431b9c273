editor_resources = import('gnome').compile_resources('resources', 'riffle.gresource.xml', c_name: 'rf')
