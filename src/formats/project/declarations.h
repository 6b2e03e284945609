/* What one of a client's files declares. */
#pragma once

#include "formats/project/client_files.h"
#include "formats/project/document.h"
#include "rules/gate/kind.h"

typedef struct {
    ItemKind kind;
    char *name;
    char *label;    /* tells it from the file's others; NULL when it stands for the whole file */
    json_t *config; /* an object, secrets included */
    char *plugin;   /* the folder of the plugin that a marketplace lists here, or NULL */
} Declaration;

/* Another file, or a folder or pattern of them, that a client reads because this one says so. */
typedef struct {
    char *path;
    ClientFileRole holds;
    char *plugin;       /* as a Declaration's */
    gboolean is_beside; /* its path starts from the file that names it */
} LinkedFile;

typedef struct {
    GPtrArray *items;  /* of Declaration */
    GPtrArray *linked; /* of LinkedFile */
    GString *prose;    /* what a document that is not itself prose says to the model */
    json_t *labels;    /* how often each was given */
} Declarations;

/* Fails for what cannot be understood, without quoting the text. The caller frees. */
MUST_CHECK Declarations *declarations_read(const ClientFile *row, const char *path,
                                           const char *text, GError **error);
void declarations_free(Declarations *declarations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declarations, declarations_free)

/* Whether a hook of this name can stop an action, so that to remove it permits more. */
gboolean hook_can_refuse(const char *event);
