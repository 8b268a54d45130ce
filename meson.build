project('libpredict', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'default_library=both', 'buildtype=release'])

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments('-ffp-contract=off', '-Wconversion', '-Wshadow',
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c')
if host_machine.system() == 'windows'
  if get_option('default_library') != 'static'
    add_project_arguments('-DPRED_BUILD_SHARED', language: 'c')
  endif
  # mingw's own isnan and isinf set this off.
  add_project_arguments(cc.get_supported_arguments('-Wno-float-conversion'), language: 'c')
endif

if get_option('checks')
  add_project_arguments('-DPD_CHECKS', language: 'c')
endif

public_include = include_directories('include')
defines = {}
foreach name : ['PRED_ABI', 'PRED_VERSION']
  defines += {name: cc.get_define(name, prefix: '#include <pred/base.h>',
    include_directories: public_include)}
endforeach
release = meson.project_version().split('.')
assert(defines['PRED_VERSION'].to_int() ==
  release[0].to_int() * 10000 + release[1].to_int() * 100 + release[2].to_int(),
  'PRED_VERSION is not the version of the project')

private_include = include_directories('src')
libm = cc.find_library('m', required: false)

core_sources = []
foreach layer : ['base', 'world', 'room', 'client', 'wire', 'diagnose']
  subdir('src' / layer)
endforeach

library_kwargs = {
  'version': defines['PRED_ABI'] + '.0.0',
  'include_directories': [public_include, private_include],
  'gnu_symbol_visibility': 'hidden',
  'install': true,
}
predict = library('predict', core_sources, dependencies: libm, kwargs: library_kwargs)
predict_dep = declare_dependency(link_with: predict, include_directories: public_include,
  dependencies: libm)
# For unit tests, which reach names that the shared library hides.
predict_static_dep = declare_dependency(
  link_with: get_option('default_library') == 'both' ? predict.get_static_lib() : predict,
  include_directories: public_include, dependencies: libm)

# By name, the 'library' and 'dependency' of each transport that is built.
transports = {}
subdir('src/net')
subdir('src/report')
subdir('src/package')

if get_option('examples').allowed()
  subdir('examples')
endif
if get_option('tests').allowed()
  subdir('tests')
endif
