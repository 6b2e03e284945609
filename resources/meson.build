resource_files = run_command(list_files, '.', '*', check: true).stdout().split()

listed = ''
foreach file : resource_files
  listed += '<file>@0@</file>'.format(file)
endforeach
manifest = configure_file(
  input: '../tools/resources.xml.in', output: 'resources.xml', configuration: {'files': listed})

resources = custom_target('resources',
  input: manifest, output: 'resources.c', depend_files: resource_files,
  command: [
    find_program('glib-compile-resources'), '--generate-source',
    '--c-name=bundled', '--sourcedir', meson.current_source_dir(), '--target=@OUTPUT@', '@INPUT@',
  ],
)
resources_library = static_library('resources', resources, c_args: '-w', dependencies: libs['gio-2.0'])
