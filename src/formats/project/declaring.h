/* What the readers of each kind of declaration share. */
#pragma once

#include "formats/project/declarations.h"

typedef struct {
    Declarations *all;
    const ClientFile *row;
    const char *prefix; /* of labels, within a marketplace's entry; else "" */
    const char *plugin;
} Declaring;

/* Takes `config`. A label that the file has used already gets a number. */
Declaration *declare(const Declaring *declaring, ItemKind kind, const char *name, const char *label,
                     json_t *config);

/* `paths` is a text or a list of them. */
void declare_linked(const Declaring *declaring, const json_t *paths, ClientFileRole holds);

/* Each takes its members out of `document`. */
MUST_CHECK gboolean declare_servers(const Declaring *declaring, json_t *document, GError **error);
MUST_CHECK gboolean declare_hooks(const Declaring *declaring, json_t *document, GError **error);

/* An object from names to servers, or a list of them. */
MUST_CHECK gboolean declare_servers_in(const Declaring *declaring, json_t *section,
                                       gboolean needs_launch, GError **error);

/* Whether any member, at any depth, has one of these names. */
gboolean document_mentions(const json_t *value, const char *names);

/* A pin takes no notice of the order of keys, and does of a list's. This sorts the lists of
 * permissions, and writes out the order of OpenCode's rules, of which the last that fits counts. */
void settle_order(json_t *value, gboolean is_in_rules);

/* Whether `name` fits one of the patterns, which are in lower case with a space between each. */
gboolean name_fits(const char *name, const char *patterns);

MUST_CHECK gboolean declare_settings(const Declaring *declaring, json_t *document, GError **error);
MUST_CHECK gboolean declare_plugin(const Declaring *declaring, const char *path, json_t *document,
                                   GError **error);
MUST_CHECK gboolean declare_marketplace(const Declaring *declaring, json_t *document,
                                        GError **error);
MUST_CHECK gboolean declare_instructions(const Declaring *declaring, const char *path,
                                         const char *text, GError **error);

/* Those of `table` whose names fit, as one setting. */
void declare_variables(const Declaring *declaring, const char *label, json_t *table,
                       const char *patterns);
