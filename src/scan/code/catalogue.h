/* What libraries and programs do, which files are private and whose keys are whose. The facts are
 * in resources/code/, in the syntax of rule files. `assay scan --check-rules` tries their examples.
 *
 * [python EFFECT], [javascript EFFECT], [shell EFFECT]
 *     What the calls or programs under `names` do. `*.name` is a method of anything, and `@.name`
 *     one that is given an address. `alike` makes later names stand for the first. `is` and lists
 *     of options refine an effect. `finds RULE` and `ignore` are examples.
 * [store NAME]
 *     Files that match `path`: what each `holds`, and the rules for when one is `written`,
 *     `overwritten`, `deleted`, or `planted` with a `payload`.
 * [service NAME]
 *     The `variables` that hold its keys, and its `domains`.
 * [installers], [sieve]
 *     Makers' addresses; the words that make code worth parsing, where a new library must go. */
#pragma once

#include "base/digest.h"
#include "formats/syntax/syntax.h"
#include "scan/pattern.h"

/* Languages that share their libraries. */
typedef enum {
    FAMILY_SHELL,
    FAMILY_PYTHON,
    FAMILY_JAVASCRIPT,
    FAMILY_COUNT,
} Family;

Family family_of(SyntaxLanguage language);

/* request to contact use the network, evaluate to duplicate run code, and open to temporary work
 * on files, though schedule runs a command later. constant to input give a value of that kind.
 * member, keep and entries take from or add to a collection; promise and apply call a function.
 * test only looks at a value, and search gives a part of it. same gives what it was given, carry
 * something made from it, and drop nothing of it. parse to characters, and print, work on strings.
 */
// clang-format off
#define EFFECTS(X) \
    X(none) X(request) X(client) X(connect) X(transmit) X(authorise) X(lookup) X(save) X(upload) \
    X(contact) X(evaluate) X(deserialise) X(shell) X(spawn) X(interpret) X(include) X(wrap) \
    X(duplicate) X(open) X(create) X(read) X(search) X(write) X(put) X(pipe) X(pack) X(copy) \
    X(delete) X(list) X(permit) X(schedule) X(verify) X(temporary) X(constant) X(environment) \
    X(variable) X(personal) X(machine) X(secret) X(settings) X(input) X(print) X(import) \
    X(member) X(keep) X(test) X(drop) X(carry) X(same) X(parse) X(encode) X(decode) X(path) \
    X(format) X(replace) X(join) X(split) X(reverse) X(characters) X(entries) X(promise) \
    X(apply)
// clang-format on

typedef enum {
#define EFFECT_CONSTANT(name) EFFECT_##name,
    EFFECTS(EFFECT_CONSTANT) EFFECT_COUNT
} Effect;

/* One step of a dotted name, or one word of a command. */
typedef struct Api Api;
struct Api {
    Effect effect;
    const char *name;
    const char *detail;  /* its section's `is` */
    const json_t *facts; /* its section's other keys, each a list of words */
    GHashTable *members; /* of Api, or NULL */
};

/* NULL for a NULL `api` too. */
const Api *api_member(const Api *api, const char *name);
gboolean api_lists(const Api *api, const char *key, const char *word);

typedef struct {
    const char *name;
    GStrv variables; /* words in the names of its keys */
    GStrv domains;
    gboolean hosts_anyone; /* so what comes from it is not the service's own word */
} Service;

typedef enum {
    HOLDS_NOTHING,
    HOLDS_KEYS,
    HOLDS_SETTINGS, /* which often include a secret */
    HOLDS_PERSONAL,
    HOLDS_EVERYTHING, /* a home folder, or a disk */
} SensitiveContent;

/* Files of one kind. The texts are ids of rules, or NULL. */
typedef struct {
    Pattern *path;
    SensitiveContent holds;
    const Service *service;
    const char *written, *overwritten, *deleted;
    Pattern *payload; /* content that makes writing there `planted` */
    const char *planted;
} SensitiveFiles;

typedef struct {
    const char *section, *code, *rule;
    SyntaxLanguage language;
} Example;

#define SIEVE_WORD_ROOM 32

typedef struct {
    Api *roots[FAMILY_COUNT];
    GPtrArray *services;   /* of Service */
    GPtrArray *stores;     /* of SensitiveFiles */
    Pattern *private_path; /* of any store that is read for what it holds */
    Pattern *secret_name, *drop_site, *api_address, *release, *test_name;
    GHashTable *installers;     /* hosts, and hosts with the start of a path */
    GHashTable *plain_words;    /* of a key's name, which say nothing of whose it is */
    GHashTable *sieve_words;    /* to their groups, as bits */
    GArray *sieve_pairs;        /* of guint: groups that matter when they are all present */
    guint script_groups;        /* any of these makes a script worth parsing */
    guint sink_groups;          /* and any of these, all the scripts beside it */
    guint32 sieve_lengths[256]; /* of the words that start with each byte, as bits */
    guint network_group, address_group, secret_group, disguise_group;
    GArray *examples;                              /* of Example */
    GPtrArray *sections, *apis, *patterns, *facts; /* for their memory */
} Catalogue;

/* Threads may share one. The caller frees. */
MUST_CHECK Catalogue *catalogue_new(Hasher *hasher, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

const Service *service_named(const Catalogue *catalogue, const char *name);
