sources = files(
  'decode.c', 'document.c', 'engine.c', 'examples.c', 'excerpt.c', 'files.c', 'loose_files.c', 'needs.c',
  'pattern.c', 'rule.c', 'scanner.c', 'sections.c', 'sieve.c', 'skill_scan.c', 'stance.c', 'waiver.c',
  'code/address.c', 'code/arena.c', 'code/catalogue.c', 'code/code_scan.c', 'code/commands.c',
  'code/configuration.c', 'code/evaluate.c', 'code/fetch.c', 'code/functions.c', 'code/glance.c',
  'code/library.c', 'code/library_files.c', 'code/library_network.c', 'code/library_running.c',
  'code/library_strings.c', 'code/library_values.c', 'code/makefile.c',
  'code/names.c', 'code/sending.c', 'code/shell.c', 'code/sinks.c', 'code/snippets.c',
  'code/strings.c', 'code/translate.c', 'code/translate_javascript.c', 'code/translate_python.c',
  'code/translate_shell.c', 'code/units.c', 'code/value.c',
  'orders/clues.c', 'orders/compile.c', 'orders/lexeme.c', 'orders/lexicon.c', 'orders/orders.c', 'orders/origin.c',
  'orders/phrases.c', 'orders/sentence.c', 'orders/tables.c', 'orders/vocabulary.c', 'imitation.c', 'quotation.c',
  'likeness/likeness.c', 'likeness/marks.c', 'tools/poisoning.c', 'tools/scripted.c', 'tools/structure.c',
  'package/addresses.c', 'package/package_scan.c',
)

# The built-in rules are compiled now rather than at every start.
rule_files = []
foreach file : resource_files
  if file.startswith('scan/') and file.endswith('.rules')
    rule_files += files('../../resources' / file)
  endif
endforeach
rule_reading = files('../../tools/print_bytes.c', 'sections.c', '../base/error.c', '../base/ini.c', '../base/text.c')

compile_orders = executable('compile_orders',
  '../../tools/orders/compile.c', rule_reading, 'orders/clues.c', 'orders/compile.c', 'orders/lexeme.c',
  'orders/lexicon.c', 'orders/tables.c', 'orders/vocabulary.c',
  include_directories: ['..', '../../tools'], dependencies: [libs['gio-2.0'], libs['libutf8proc']],
  c_args: '-fno-sanitize=all', override_options: ['b_sanitize=none'])
generated += custom_target('order_tables',
  input: rule_files, output: 'order_tables.c', capture: true, command: [compile_orders, '@INPUT@'])

if libs['libhs'].found()
  compile_sieve = executable('compile_sieve',
    '../../tools/sieve/atom.c', '../../tools/sieve/compile.c', '../../tools/sieve/factor.c',
    '../../tools/sieve/need.c', rule_reading,
    include_directories: ['..', '../../tools'], dependencies: [libs['gio-2.0'], libs['libhs'], libs['libutf8proc']],
    c_args: '-fno-sanitize=all', override_options: ['b_sanitize=none'])
  generated += custom_target('sieve_database',
    input: rule_files, output: 'sieve_database.c', capture: true,
    command: [compile_sieve, '@INPUT@'])

  # The program needs only the matcher, which loads faster than the library with the compiler.
  matcher = cc.find_library('hs_runtime', required: false)
  if matcher.found()
    needs = [all_layers, libs['libpcre2-8'], libs['libhs'].partial_dependency(includes: true), matcher]
  endif
  needs += declare_dependency(compile_args: '-DHAVE_VECTORSCAN')
endif
