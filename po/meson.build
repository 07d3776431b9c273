# Meson's own gettext() would want a list of files, and cannot find the engine's text in them.
msgfmt = find_program('msgfmt')
compile_catalogue = 'mkdir -p "$2/LC_MESSAGES" && "$0" --check-format -o "$2/LC_MESSAGES/riffle.mo" "$1" && touch "$2"'

foreach language : import('fs').read('LINGUAS').split('\n')
  if language != '' and not language.startswith('#')
    custom_target(language,
      input: language + '.po',
      output: language,
      command: ['sh', '-c', compile_catalogue, msgfmt, '@INPUT@', '@OUTPUT@'],
      install: true,
      install_dir: get_option('localedir'),
    )
  endif
endforeach

po_folder = meson.current_source_dir()
run_target('riffle-pot', command: [files('make-template.py'), po_folder / 'riffle.pot'])
