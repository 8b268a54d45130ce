report_json = dependency('libcjson', required: get_option('examples'))
report_dep = dependency('', required: false)
if not report_json.found()
  subdir_done()
endif

report_page = custom_target('report_page',
  input: ['embed.py', 'page.html', 'page.css', 'page.js'],
  output: 'page.c',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'])

report_dep = declare_dependency(
  link_with: static_library('report', 'report.c', report_page,
    dependencies: [predict_static_dep, report_json]),
  include_directories: examples_include,
  dependencies: [predict_static_dep, report_json])
