sources = files(
  'agent_card.c', 'chat.c', 'csv_cell.c', 'delimited.c', 'delta.c', 'feed.c', 'git_checkout.c',
  'json_stream.c', 'license_text.c', 'listing_request.c', 'registry_page.c', 'roster.c', 'sarif.c', 'server_json.c',
  'table_file.c', 'text_file.c', 'typed_date.c', 'typed_licence.c', 'typed_number.c', 'yaml_tree.c',
  'zip_write.c',
  'attestation/dsse.c', 'attestation/keyring.c',
  'c2pa/cbor_value.c', 'c2pa/certificate.c', 'c2pa/cose.c', 'c2pa/generate.c', 'c2pa/image.c', 'c2pa/jumbf.c',
  'c2pa/report.c', 'c2pa/sign.c', 'c2pa/verify.c',
  'html/charset.c', 'html/entity.c', 'html/page_text.c', 'html/tokenizer.c',
  'links/blocks.c', 'links/link_list.c',
  'mcp/capture.c', 'mcp/message.c', 'mcp/rpc_outline.c', 'mcp/sse.c',
  'policy/policy_file.c', 'policy/values.c',
  'project/installed.c', 'project/jsonc.c', 'project/manifest.c', 'project/mcp_config.c',
  'project/mcp_launch.c', 'project/secrets.c', 'project/toml.c',
  'reviews/corpus.c', 'reviews/placeholders.c', 'reviews/schema_check.c', 'reviews/scorecard_file.c',
  'reviews/task_file.c',
  'skill/archive.c', 'skill/content.c', 'skill/folder.c', 'skill/front_matter.c', 'skill/member.c',
  'skill/outline.c', 'skill/search.c', 'skill/skill.c',
  'syntax/language.c', 'syntax/syntax.c',
  'upstreams/github.c', 'upstreams/openssf.c', 'upstreams/osv.c', 'upstreams/release.c', 'upstreams/values.c',
)

generated += custom_target('entities',
  output: 'entities.inc', capture: true, command: [find_program('../../tools/make-entities')])
