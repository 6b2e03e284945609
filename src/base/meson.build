sources = files(
  'text_list.c', 'text_map.c',
  'address.c', 'clock.c', 'digest.c', 'encoding.c', 'error.c', 'file.c', 'han.c', 'ini.c', 'instant.c',
  'json.c', 'json_sharing.c', 'json_write.c', 'keyed_hash.c', 'language.c', 'message.c', 'on_demand.c', 'open_files.c', 'processors.c', 'random.c',
  'resource.c', 'scheduling.c', 'signing.c', 'signing_file.c', 'text.c', 'wait.c',
  'alignment.c', 'ascii.c', 'translations.c', 'visible_text.c', 'word_diff.c', 'word_diff_text.c',
)
