- id: assay-gate
  name: assay gate
  description: Check MCP servers, skills and agent packages against assay.lock. Needs assay on the PATH.
  entry: assay gate
  language: system
  pass_filenames: false
  # A skill may hold any kind of file, and a remote server changes without a commit.
  always_run: true
