# The makers' generated parsers, which are fetched rather than committed.
fetched = run_command(find_program('../../scripts/fetch-grammars'), check: false)
if fetched.returncode() != 0
  error(fetched.stderr())
endif

grammars = []
foreach name, folder : {
  'bash': 'tree-sitter-bash-0.23.3',
  'javascript': 'tree-sitter-javascript-0.23.1',
  'python': 'tree-sitter-python-0.23.6',
  'tsx': 'tree-sitter-typescript-0.23.2/tsx',
  'typescript': 'tree-sitter-typescript-0.23.2/typescript',
}
  source = fetched.stdout().strip() / folder / 'src'
  # Megabytes of tables, in which the sanitizers have nothing to find.
  grammars += static_library('grammar_' + name, source / 'parser.c',
    c_args: ['-w', '-I' + source, '-g0', '-fno-sanitize=all'],
    override_options: ['b_sanitize=none', 'optimization=1'])
  # Written by hand and fed strangers' bytes, so these are sanitized and fuzzed with the rest.
  grammars += static_library('grammar_scanner_' + name, source / 'scanner.c',
    c_args: ['-w', '-I' + source, '-include', meson.current_source_dir() / 'scanner_prelude.h',
      name == 'bash' ? ['-include', meson.current_source_dir() / 'bash_columns.h'] : []])
endforeach

libs += {'tree-sitter': declare_dependency(link_with: grammars, dependencies: libs['tree-sitter'])}
