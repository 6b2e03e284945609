# One library for each folder, lowest first. A folder may use only those before it.
#   uses:   the packaged libraries that it brings in
#   is_hot: its loops pass over every byte that is scanned, and are worth unrolling and vectorising
#   tables: [type, table, header] for each table that tools/make-index gathers from its sources
layers = {
  'base': {'uses': ['gio-2.0', 'jansson', 'libcrypto', 'libutf8proc', 'm']},
  'settings': {'tables': [['SettingGroup', 'setting_groups', 'settings/settings.h']]},
  'record': {},
  'rules': {'uses': ['stemmer', 'libpsl'], 'tables': [['Axis', 'axes', 'rules/axis.h']]},
  'formats': {'is_hot': true, 'uses': [
    'csv', 'libarchive', 'libcbor', 'libcmark-gfm', 'libgit2', 'libxml-2.0', 'tree-sitter', 'yaml-0.1', 'zlib',
  ]},
  'scan': {'is_hot': true, 'uses': ['libpcre2-8', 'libhs']},
  'store': {'uses': ['sqlite3', 'libpq'], 'tables': [['Projection', 'projections', 'store/projection.h']]},
  'net': {'uses': ['libcurl', 'libevent', 'libssl']},
  'sandbox': {'uses': ['libseccomp'], 'tables': [['Parser', 'parsers', 'sandbox/parser.h']]},
  'collect': {'tables': [['Source', 'evidence_sources', 'collect/sources/source.h']]},
  'app': {'tables': [
    ['Importer', 'importers', 'app/importer.h'],
    ['JobKind', 'defined_job_kinds', 'app/jobs/job_kind.h'],
    ['Discoverer', 'discoverers', 'app/discover/discoverer.h'],
    ['PublishStep', 'publish_steps', 'app/publish.h'],
    ['Service', 'services', 'app/service.h'],
  ]},
  'view': {'tables': [
    ['EntrySection', 'entry_sections', 'view/sections.h'],
    ['MethodSection', 'method_sections', 'view/sections.h'],
    ['NavLink', 'nav_links', 'view/page.h'],
    ['PageNotice', 'page_notices', 'view/page.h'],
  ]},
  'mcp': {},
  'web': {'uses': ['libmicrohttpd', 'libzstd'], 'tables': [['Route', 'routes', 'web/route.h']]},
  'cli': {'tables': [['Command', 'commands', 'cli/command.h']]},
}

all_layers = declare_dependency(include_directories: '.', link_with: resources_library)
layers_up_to = {}
usable = []
foreach name, layer : layers
  needs = [all_layers]
  foreach library : layer.get('uses', [])
    needs += libs[library]
  endforeach

  # The folder lists its `sources`, and may add to `generated` and `needs`.
  generated = []
  subdir(name)

  usable += name
  generated += custom_target(
    input: sources, output: name + '.order', capture: true,
    command: [check_layer, meson.current_source_dir() / name, usable])
  foreach table : layer.get('tables', [])
    generated += custom_target(table[1],
      input: sources, output: table[1] + '.c', capture: true,
      command: [make_index, table, '@INPUT@'])
  endforeach

  is_hot = layer.get('is_hot', false) and get_option('optimization') == '2'
  library = static_library(name, sources, generated, dependencies: needs, c_pch: 'pch/libraries.h',
    override_options: is_hot ? ['optimization=3'] : [])
  all_layers = declare_dependency(link_with: library, dependencies: needs)
  layers_up_to += {name: all_layers}
endforeach
