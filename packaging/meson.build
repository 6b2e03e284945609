data = get_option('datadir')
install_data('completions/assay.bash', rename: 'assay', install_dir: data / 'bash-completion/completions')
install_data('completions/_assay', install_dir: data / 'zsh/vendor-completions')
install_data('completions/assay.fish', install_dir: data / 'fish/vendor_completions.d')
install_data('../data/starter-roster.csv', install_dir: data / 'assay')
install_data('../README.md', '../SECURITY.md', install_dir: data / 'doc/assay')
install_subdir('../docs', install_dir: data / 'doc/assay')

configure_file(
  input: 'assay.service', output: 'assay.service', install_dir: 'lib/systemd/system',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')})
install_data('assay.sysusers', rename: 'assay.conf', install_dir: 'lib/sysusers.d')
install_data('assay.tmpfiles', rename: 'assay.conf', install_dir: 'lib/tmpfiles.d')

# The program describes itself. A data folder that does not exist keeps the builder's own out of it.
if meson.can_run_host_binaries()
  describe = [assay, '--data', meson.current_build_dir() / 'none']
  custom_target(output: 'assay.1', command: [describe, 'manual'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
  custom_target(output: 'assay.ini', command: [describe, 'settings', '--template'], capture: true,
    install: true, install_dir: data / 'assay')
endif
