/* Archives of skills, unpacked in a sandbox. */
#pragma once

#include "formats/skills/search.h"
#include "sandbox/sandbox.h"

/* As skill_search_archive(). The caller frees. */
MUST_CHECK SkillSearch *sandbox_search_archive(Sandbox *sandbox, GBytes *archive, const char *name,
                                               GError **error);

/* As skill_search_path(). The caller frees. */
MUST_CHECK SkillSearch *sandbox_search_path(Sandbox *sandbox, const char *path, GError **error);

MUST_CHECK SkillSearch *skill_search_of_reply(GVariant *reply, const char *name, GError **error);
