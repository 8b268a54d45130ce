# The page is built from these too.
viewer_sources = files('viewer/keys.c', 'viewer/labels.c', 'viewer/layout.c', 'viewer/panel.c',
  'viewer/viewer.c', 'viewer/world.c')

window_option = get_option('window').require(bots_dep.found(),
  error_message: 'it needs the libraries that the bots use')
sdl = dependency('sdl2', include_type: 'system', required: window_option)
cairo = dependency('cairo', include_type: 'system', required: window_option)
window_dep = dependency('', required: false)
if sdl.found() and cairo.found()
  window_needs = [bots_dep, sdl, cairo]
  window_dep = declare_dependency(
    link_with: static_library('window', viewer_sources, 'surface.c', 'window.c',
      dependencies: window_needs),
    dependencies: window_needs)
  play_program = executable('play', 'play.c', dependencies: window_dep)
endif
