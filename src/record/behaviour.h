/* What code does, as far as reading it shows: the hosts that it contacts, the private things that
 * it reads and the programs that it runs. It holds facts, and judges none of them. */
#pragma once

#include "base/json.h"

typedef enum {
    BEHAVIOUR_HOST,     /* "api.example", in lower case and without a port */
    BEHAVIOUR_READ,     /* "~/.aws/credentials", "the clipboard", "the whole environment" */
    BEHAVIOUR_VARIABLE, /* of the environment, and named like a secret: "GITHUB_TOKEN" */
    BEHAVIOUR_COMMAND,  /* a program's name: "git" */
} BehaviourKind;

#define BEHAVIOUR_KIND_COUNT (BEHAVIOUR_COMMAND + 1)
#define BEHAVIOUR_MAX_OF_A_KIND 200

typedef struct {
    BehaviourKind kind;
    char *name;
    char *file; /* of the first place where it was seen */
    guint line;
} BehaviourItem;

typedef struct {
    GPtrArray *items[BEHAVIOUR_KIND_COUNT]; /* of BehaviourItem, in order of name, each name once */
    gboolean is_cut_short;                  /* a kind has more than BEHAVIOUR_MAX_OF_A_KIND */
} Behaviour;

Behaviour *behaviour_new(void);
void behaviour_free(Behaviour *behaviour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Behaviour, behaviour_free)

/* Copies its texts. Of two items with one name, that with the earlier file and line stays. */
void behaviour_add(Behaviour *behaviour, BehaviourKind kind, const char *name, const char *file,
                   guint line);
void behaviour_add_all(Behaviour *behaviour, const Behaviour *more);

gboolean behaviour_has(const Behaviour *behaviour, BehaviourKind kind, const char *name);

/* What `after` does and `before` did not. The caller frees. */
Behaviour *behaviour_added(const Behaviour *before, const Behaviour *after);

/* The names of one kind, joined by commas. The caller frees. */
char *behaviour_names(const Behaviour *behaviour, BehaviourKind kind);

/* "hosts", "reads", "variables" or "commands". */
const char *behaviour_kind_name(BehaviourKind kind);

/* {hosts, reads, variables, commands: [{name, file, line}], cut_short}. The caller unrefs. */
json_t *behaviour_json(const Behaviour *behaviour);

/* Reads back what behaviour_json wrote, and passes over anything else. The caller frees. */
Behaviour *behaviour_from_json(const json_t *object);
