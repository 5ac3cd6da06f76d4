# A manifest may hold settings alone.
include: [settings/library]
templates: {python: settings/template.py}
