generated += custom_target('entities',
  output: 'entities.inc', capture: true, command: [find_program('../../tools/make-entities')])
