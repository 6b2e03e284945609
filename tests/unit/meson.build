support = []
foreach file : run_command(list_files, 'support', '*.c', check: true).stdout().split()
  support += files('support' / file)
endforeach
support_library = static_library('test_support', support, dependencies: all_layers, build_by_default: false)

unit_tests = []
foreach file : run_command(list_files, '.', 'test_*.c', check: true).stdout().split()
  program = executable(fs.stem(file), file,
    link_with: support_library, dependencies: all_layers, build_by_default: false)
  test(fs.stem(file), program, protocol: 'tap')
  unit_tests += program
endforeach

# The tests of crashes preload this into the program.
killer = shared_module('kill_at_step', '../e2e/nothing_lost/kill_at_step.c',
  override_options: ['b_sanitize=none'], build_by_default: false)

alias_target('unit-tests', unit_tests, killer, replay)
