name: Assay gate
description: Fail the build when an MCP server, a skill or an agent package is new, changed or against your policy
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The project's folder
    default: .
  registry:
    description: The address of an Assay server to take facts from
  export:
    description: A signed export to take facts from
  key:
    description: The public key, as a PEM file, that signed the export
  policy:
    description: A policy file, in place of the project's assay-policy.ini
  send:
    description: NAME=ORIGIN, one a line, for each variable that a configuration may send to a server
  exclude:
    description: Paths to leave out, one a line
  arguments:
    description: Further arguments for `assay gate`, one a line
  binary:
    description: An assay program to use. Without it, the action builds and caches its own, which needs Ubuntu or Debian

outputs:
  status:
    description: The gate's exit status
    value: ${{ steps.gate.outputs.status }}
  sarif:
    description: The path of the SARIF report
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: build
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/build-action" name'
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.program }}
    - if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/build-action" provide'
    # Saved now, since a gate that fails the job would keep a later step from saving it.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.program }}
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/gate-action"'
      # Inputs reach the script as variables, so that none is read as a command.
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_EXPORT: ${{ inputs.export }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_SEND: ${{ inputs.send }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_BINARY: ${{ inputs.binary || steps.build.outputs.program }}
