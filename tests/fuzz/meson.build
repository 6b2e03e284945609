target_sources = files(
  'targets/archive.c', 'targets/code.c',
  'targets/document.c', 'targets/guard.c', 'targets/header.c', 'targets/image.c', 'targets/list.c',
  'targets/mcp.c', 'targets/orders.c',
  'targets/package.c', 'targets/page.c', 'targets/project.c', 'targets/reply.c', 'targets/request.c',
  'targets/scan.c', 'targets/skill.c', 'targets/stored.c', 'targets/table.c', 'targets/typed.c',
  'targets/value.c',
)
fuzz_sources = [
  target_sources, 'target.c', 'scanning.c',
  custom_target('fuzz_targets',
    input: target_sources, output: 'fuzz_targets.c', capture: true,
    command: [make_index, 'FuzzTarget', 'fuzz_targets', 'target.h', '@INPUT@']),
]

replay = executable('replay', 'replay.c', fuzz_sources, dependencies: all_layers, build_by_default: false)

# Declared in every build, so that the linter knows how to compile it.
fuzzer_entry = static_library('fuzzer_entry', 'fuzzer.c', dependencies: layers_up_to['scan'], build_by_default: false)

if cc.get_id() == 'clang'
  executable('fuzzer', fuzz_sources, link_whole: fuzzer_entry,
    dependencies: all_layers, link_args: '-fsanitize=fuzzer', build_by_default: false)
endif
