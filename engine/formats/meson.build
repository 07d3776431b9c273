engine_sources += files(
  'csv-block.c',
  'csv-chunk.c',
  'csv-dialect.c',
  'csv-footer.c',
  'csv-head.c',
  'csv-index.c',
  'csv-layout.c',
  'csv-parser.c',
  'csv-scan.c',
  'csv-write.c',
  'decoding.c',
  'encoder.c',
  'input.c',
  'unpacker.c',
  'outline.c',
  'plain-csv.c',
  'row-place.c',
  'totals.c',
  'type-choice.c',
  'type-fit.c',
  'type-votes.c',
)

# libpq and libsecret are loaded at their first use, so only their headers are needed here.
engine_dependencies += [
  dependency('gmodule-no-export-2.0'),
  dependency('sqlite3', version: '>= 3.37'),
  dependency('libpq').partial_dependency(compile_args: true),
  dependency('libsecret-1').partial_dependency(compile_args: true),
]

engine_sources += files(
  'database-url.c',
  'database.c',
  'keyring.c',
  'library.c',
  'postgres-lines.c',
  'postgres-source.c',
  'postgres.c',
  'shortest.c',
  'sqlite-cursor.c',
  'sqlite-load.c',
  'sqlite-source.c',
  'sqlite.c',
  'text-rows.c',
)

engine_dependencies += [dependency('expat'), dependency('yajl')]

# These two bring in OpenSSL, so they are loaded at their first use too, in the version that the headers are of.
sonames = configuration_data()
foreach package, name : {'libzip': 'libzip', 'xlsxwriter': 'libxlsxwriter'}
  engine_dependencies += dependency(package).partial_dependency(compile_args: true)
  file = run_command(cc.cmd_array(), '-print-file-name=' + name + '.so', check: true).stdout().strip()
  headers = run_command('objdump', '--private-headers', file, check: true).stdout()
  sonames.set_quoted('RF_' + name.to_upper(), headers.split('SONAME')[1].split()[0])
endforeach
configure_file(output: 'sonames.h', configuration: sonames)

engine_sources += files(
  'excel-cell.c',
  'grid.c',
  'json-cut.c',
  'json-layout.c',
  'json-parser.c',
  'json-quick.c',
  'json-write.c',
  'package.c',
  'sheet-draft.c',
  'sheet-layout.c',
  'sheet-reader.c',
  'sheet-table.c',
  'workbook-write.c',
  'workbook.c',
)
