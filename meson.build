project('riffle', 'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DRF_VERSION="@0@"'.format(meson.project_version()),
  '-DGETTEXT_PACKAGE="riffle"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DPCRE2_CODE_UNIT_WIDTH=8',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
  ),
  language: 'c',
)

subdir('engine')
subdir('app')
subdir('data')
subdir('po')
subdir('resources')
subdir('ui')
subdir('tests')

install_subdir('docs', strip_directory: true, install_dir: get_option('datadir') / 'doc/riffle')
