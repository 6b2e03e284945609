sources = files(
  'child.c', 'confine.c', 'process.c', 'sandbox.c', 'values.c',
  'parsers/archive.c', 'parsers/checkout.c', 'parsers/gaps.c', 'parsers/image.c', 'parsers/list.c',
  'parsers/package.c', 'parsers/findings.c', 'parsers/tools.c',
  'parsers/page.c', 'parsers/skill.c',
)
