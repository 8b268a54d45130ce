# The ways that another project finds the library: pkg-config, CMake and a meson subproject.
install_subdir(meson.project_source_root() / 'include/pred', install_dir: get_option('includedir'))

pkgconfig = import('pkgconfig')
pkgconfig.generate(predict,
  name: 'libpredict',
  description: 'Client-side prediction for server-authoritative games')
meson.override_dependency('libpredict', predict_dep)

foreach name, transport : transports
  pkgconfig.generate(transport['library'],
    name: 'libpredict-' + name,
    description: 'The @0@ transport of libpredict'.format(name),
    libraries: transport['dependency'],
    requires: 'libpredict')
  meson.override_dependency('libpredict-' + name,
    declare_dependency(dependencies: [transport['dependency'], predict_dep]))
endforeach

foreach file : ['libpredict-config.cmake', 'libpredict-config-version.cmake']
  configure_file(input: file + '.in', output: file,
    format: 'cmake@',
    configuration: {
      'version': meson.project_version(),
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
      'libm': libm.found() ? 'm' : '',
      'transports': ' '.join(transports.keys()),
    },
    install_dir: get_option('libdir') / 'cmake/libpredict')
endforeach
