support = files(
  'support/expect.c', 'support/stores.c', 'support/wire.c',
)
support_library = static_library('test_support', support, dependencies: all_layers, build_by_default: false)

unit_tests = []
foreach file : [
  'test_budget.c', 'test_c2pa.c', 'test_chat.c', 'test_entry_query.c', 'test_feed.c', 'test_guard.c',
  'test_heat.c', 'test_history_properties.c', 'test_jobs.c', 'test_json.c', 'test_language.c',
  'test_ini.c', 'test_link_list.c', 'test_methods.c',
  'test_mcp_wire.c', 'test_net_client.c', 'test_page_rules.c', 'test_page_text.c',
  'test_policy.c', 'test_probe_judge.c', 'test_project_files.c', 'test_ranking_audit.c', 'test_register.c',
  'test_runner.c', 'test_sandbox.c', 'test_score_properties.c', 'test_scorecard.c', 'test_server_versions.c',
  'test_sarif.c',
  'test_serving.c', 'test_shortcuts.c', 'test_skill_quality.c', 'test_store.c', 'test_submission_rules.c',
  'test_syntax.c',
  'test_template.c', 'test_translation.c', 'test_typed_values.c', 'test_upstreams.c', 'test_verification.c',
  'test_word_diff.c',
]
  program = executable(fs.stem(file), file,
    link_with: support_library, dependencies: all_layers, build_by_default: false)
  unit_tests += program
endforeach

# The tests of crashes preload this into the program.
killer = shared_module('kill_at_step', '../e2e/nothing_lost/kill_at_step.c',
  override_options: ['b_sanitize=none'], build_by_default: false)

ask_versions = executable('ask-versions', 'ask_versions.c', dependencies: all_layers, build_by_default: false)

next_release = executable('next-release', '../../src/main.c', 'next_release.c',
  dependencies: all_layers, link_args: '-Wl,--wrap=present_trust', build_by_default: false)

alias_target('unit-tests', unit_tests, next_release, ask_versions, killer, replay)
