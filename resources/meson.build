editor_resources = import('gnome').compile_resources('resources', 'riffle.gresource.xml', c_name: 'rf')

i18n = import('i18n')
datadir = get_option('datadir')
id = 'org.riffle.Riffle'

# The whole path, since a prefix need not be on the desktop's PATH.
desktop_entry = configure_file(
  input: 'desktop' / id + '.desktop.in',
  output: id + '.desktop.in',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
)
foreach output, how : {
  id + '.desktop': [desktop_entry, 'desktop', 'applications'],
  id + '.metainfo.xml': ['desktop' / id + '.metainfo.xml.in', 'xml', 'metainfo'],
  id + '.xml': ['desktop' / id + '.xml.in', 'xml', 'mime/packages'],
}
  i18n.merge_file(
    input: how[0],
    output: output,
    type: how[1],
    po_dir: po_folder,
    install: true,
    install_dir: datadir / how[2],
  )
endforeach

install_data('icons' / id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')
meson.add_install_script('../build-aux/refresh-caches', get_option('prefix') / datadir)
