/* The packages that a project depends on. Each is
 *
 *     {ecosystem: "npm" | "pypi", name, version}
 *
 * where `name` is normalised, and `version` is whatever the file asks for: a range, a URL with its
 * credentials, or "" for any. One of Python's may also have "extras", and the options that choose
 * its "index". Each reader gives a list, which the caller unrefs. */
#pragma once

#include "base/json.h"

MUST_CHECK json_t *package_json_read(const char *text, GError **error);

/* Appends the files that -r and -c name to `includes`. */
json_t *requirements_read(const char *text, json_t *includes);

/* PEP 621 and PEP 735, and the tables of Poetry, PDM, Hatch and uv. */
MUST_CHECK json_t *pyproject_read(const char *text, GError **error);

/* One package, from "name@1.2" or from "name[extra]==1.2"; NULL if the text names none. */
json_t *npm_package_parse(const char *text);
json_t *python_package_parse(const char *text);

/* The one version that a package asks for, or NULL when it allows several. Borrowed. */
const char *manifest_exact_version(const json_t *package);
