/* Every package and image that an entry names. */
#pragma once

#include "record/entry.h"
#include "record/package.h"
#include "rules/sources/packages.h"

enum {
    MAX_ENTRY_PACKAGES = 20
};

/* Of Package, without versions, its main ones first. Each has the registry that its listing gives,
 * unless that is known to be the public one. The caller unrefs both results. */
GPtrArray *entry_packages(const Entry *entry);

/* Those of the public npm and PyPI registries. */
GPtrArray *entry_public_packages(const Entry *entry);

/* Those of `listed` that are its own npm or PyPI packages at an exact version, each with its
 * registry as above. The caller unrefs. */
GPtrArray *entry_releases_among(const Entry *entry, const GPtrArray *listed);

/* Whether the entry names it, in the same registry. */
gboolean entry_names_package(const Entry *entry, const Package *package);

/* Its ecosystem if it is the one that the entry's claim names, or else NULL. */
const Ecosystem *entry_main_ecosystem(const Entry *entry, const Package *package);

gboolean entry_is_mcp_server(const Entry *entry);
