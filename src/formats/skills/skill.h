/* One Agent Skill, read into memory. */
#pragma once

#include "base/digest.h"
#include "formats/skills/search.h"
#include "record/skill_outline.h"

typedef enum {
    CONTENT_TEXT,
    CONTENT_OPAQUE, /* an image, a PDF, a font: listed, not analysed */
    CONTENT_PROGRAM,
    CONTENT_ARCHIVE,
    CONTENT_LINK, /* its bytes are the path that it points at */
} ContentKind;

typedef struct {
    char *path; /* within the skill, with forward slashes */
    ContentKind kind;
    gboolean is_executable; /* no part of any digest, since some checkouts lose it */
    GBytes *bytes;          /* in text, CRLF has become LF */
    Digest digest;          /* of `bytes` */
} SkillFile;

/* An empty list that owns its files. The caller unrefs. */
GPtrArray *skill_files_new(void);

/* Adds a file to such a list, with the kind that its name and bytes show. */
SkillFile *skill_files_add(GPtrArray *files, const char *path, GBytes *bytes);

/* Text members other than `path` and `name` are NULL when the skill does not give them. */
typedef struct {
    char *path;     /* as SkillSource's */
    char *encoding; /* as SkillSource's */
    char *name;     /* from the front matter, or else the folder's */
    char *title;    /* the first top-level heading */
    char *description, *licence, *author;
    json_t *front_matter; /* an object, perhaps empty; every scalar is text */
    SkillOutline outline;
    GPtrArray *files; /* of SkillFile, in order of path */
    GPtrArray *gaps;  /* of Gap: what could not be read */
    Digest digest;    /* of the files' paths and digests, so the same in a folder or an archive */
} Skill;

void skill_free(Skill *skill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Skill, skill_free)

/* Whatever cannot be read becomes a gap. Any thread may call it. The caller frees. */
Skill *skill_read(const SkillSource *source);

/* The steps of skill_read(), so that the YAML can be read in another process. */
typedef struct {
    json_t *fields;
    char *title;
    SkillOutline outline;
} SkillManifest;

Skill *skill_new(void); /* with no files */
Skill *skill_read_files(const SkillSource *source);
GBytes *skill_manifest_bytes(const Skill *skill, const SkillSource *source); /* the caller unrefs */
SkillManifest skill_manifest_read(GBytes *bytes, const char *encoding);
void skill_take_manifest(Skill *skill, const SkillSource *source, SkillManifest manifest);

/* [{path, digest, bytes}]. The caller unrefs. */
json_t *skill_files_json(const Skill *skill);

/* Whether a LICENSE or COPYING file lies beside its SKILL.md. */
gboolean skill_has_licence_file(const Skill *skill);
