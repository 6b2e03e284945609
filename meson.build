project('assay', 'c',
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c17', 'warning_level=2', 'optimization=2', 'debug=false', 'b_pie=true', 'b_pch=false'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DASSAY_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  # Scores must come out the same on every machine, so no fused multiply-add.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wformat=2', '-Wstrict-prototypes', '-Wmissing-prototypes',
    '-Wvla', '-Wwrite-strings', '-Wno-missing-field-initializers',
    '-fstack-protector-strong', '-fstack-clash-protection', '-fcf-protection',
  ),
  language: 'c',
)
if get_option('optimization') != '0' and get_option('b_sanitize') == 'none'
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=3', language: 'c')
endif
add_project_link_arguments('-Wl,-z,relro,-z,now,-z,noexecstack', language: 'c')

libs = {
  'm': cc.find_library('m'),
  'csv': cc.find_library('csv'),
  'stemmer': cc.find_library('stemmer'),
  'libhs': dependency('libhs', required: false, include_type: 'system'),
}
foreach name : [
  'gio-2.0', 'jansson', 'libarchive', 'libcbor', 'libcmark-gfm', 'libcrypto', 'libcurl', 'libevent', 'libgit2',
  'libmicrohttpd', 'libpcre2-8', 'libpq', 'libpsl', 'libseccomp', 'libssl', 'libutf8proc', 'libxml-2.0',
  'libzstd', 'sqlite3', 'tree-sitter', 'yaml-0.1', 'zlib',
]
  libs += {name: dependency(name, include_type: 'system')}
endforeach

make_index = find_program('tools/make-index')
check_layer = find_program('tools/check-layer')
fs = import('fs')

subdir('tools/on-demand')
subdir('tools/grammars')
subdir('resources')
subdir('src')

# Declared in every build, so that the linter knows how to compile it.
glib_order = static_library('glib_order', 'tests/tsan/glib_order.c', dependencies: libs['gio-2.0'], build_by_default: false)
# The tests start it thousands of times, and relocating the sanitizers' data is a third of a start.
starts_quickly = get_option('b_sanitize') == 'address,undefined' and cc.get_id() == 'gcc'
assay = executable('assay', 'src/main.c', dependencies: all_layers, install: true,
  pie: get_option('b_pie') and not starts_quickly,
  link_args: starts_quickly ? ['-no-pie', '-static-libasan', '-static-libubsan'] : [],
  link_whole: get_option('b_sanitize') == 'thread' ? [glib_order] : [])

executable('read_sentences', 'tools/likeness/read.c', dependencies: layers_up_to['scan'], build_by_default: false)

subdir('packaging')
subdir('tests/fuzz')
subdir('tests/unit')
