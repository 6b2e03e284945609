/* The reader goes through code as an interpreter would, with values that are only partly known. It
 * runs nothing: every branch is taken, and a loop's body is read once, or once for each item of a
 * short list. This header is private to the folder. */
#pragma once

#include "record/behaviour.h"
#include "record/finding.h"
#include "scan/code/value.h"

#define CODE_MAX_MEMORY ((size_t)512 * 1024 * 1024)
#define CODE_MAX_READING_DEPTH 2000
#define WHOLE_ENVIRONMENT "the whole environment"
#define PIPE_PATH "/dev/fd/pipe"
#define MAX_ARGUMENTS 16
#define RECENT_WORDS 509 /* a prime */

typedef struct Scope Scope;
struct Scope {
    Table names;
    Scope *parent;
    guint number;
    gboolean is_block;
    MarkKind kinds;   /* of all that it has held */
    Value *wildcards; /* the modules whose every name it imports */
};

/* A script; or a document's blocks in one language; or a string that other code runs. */
typedef struct {
    guint32 file;
    SyntaxLanguage language;
    Node *code;
    Scope *scope; /* once it has been read */
    Value *module, *output;
    guint runs; /* with arguments, or inside itself */
    gboolean is_running;

    /* Of a string. */
    const Value *string;
    Spot spot;
    guint depth;
} Unit;

typedef struct {
    const char *path, *text;
    size_t length;
    SyntaxLanguage language; /* SYNTAX_NONE for a document */
    guint groups;            /* of the sieve's words */
    Unit *script;
    gboolean is_outdated; /* it reads a file that was written after it was read */
    Value *document;      /* of JSON, once code has parsed it */
    GArray *snippets;     /* of a document */
    GArray *lines;        /* of guint32: where each starts; made when first needed */
    GPtrArray *literals;  /* of Literal */
    guint literals_sorted;
    const char *fault;
} SourceFile;

typedef struct {
    const char *rule;
    const char *lessened; /* why it is only medium, or NULL */
    const Trail *trail;   /* ending at the sink */
} Flow;

typedef struct {
    const char *line;
    Spot spot;
} CommandLine;

typedef struct {
    Unit *unit;
    Scope *scope;
    Spot spot;     /* of the call that is being made */
    guint branch;  /* numbered as they are entered */
    Value *result; /* so far */
    gboolean has_result;
    Value *input; /* standard input */
    Value *printed;
} Frame;

typedef struct {
    Arena arena;
    const Catalogue *catalogue;
    Matcher *matcher;
    gint64 deadline;
    SyntaxStore *trees;
    GPtrArray *memos;                  /* by a node's `memo`, less one */
    Value *recent_words[RECENT_WORDS]; /* short literals without a blank or a slash */
    SourceFile *files;
    Table paths;   /* to the files' numbers, in `branch` */
    Table written; /* the last part of each path that the code writes, to what it writes */
    Table sought; /* the same for each that it reads or runs, to the numbers of the files that do */
    Table folders;        /* the names of those that hold scripts */
    GPtrArray *functions; /* the first that each definition made */
    guint functions_read;
    GTree *flows;            /* of Flow, by rule and spot */
    GTree *commands;         /* of CommandLine, by text */
    GPtrArray *used_at_home; /* of Trail: readings of keys that went to their own service */
    Behaviour *behaviour;

    Frame *frame;
    guint branches, depth, calls, unrolled;
    guint steps, effects, scopes, pipes, xors;
    gboolean is_as_written; /* the next command stands in the text just as it runs */
    gboolean awaits_code;   /* the last command runs what it reads */
    guint checks;           /* how many checksums and signatures have been verified */
    gboolean has_escaped;   /* a mark was put where a function that was already read may find it */
    const char *fault;      /* that stopped the reading */
} Reader;

typedef struct {
    const Api *api;
    const Node *receiver_node;
    Value *receiver;
    const char *name;
    gboolean is_method;    /* known by its name alone */
    gboolean has_xor;      /* in its arguments */
    gboolean is_undefined; /* a function that the code neither has nor imports */
    Value *listed;         /* all the arguments, when they are too many for what follows */
    guint count;
    Slot arguments[MAX_ARGUMENTS]; /* with keys for keywords; the last takes any more */
} Call;

static inline Family family_now(const Reader *reader)
{
    return family_of(reader->frame->unit->language);
}

static inline void *memo_of(const Reader *reader, const Node *node)
{
    return node->memo ? reader->memos->pdata[node->memo - 1] : NULL;
}

static inline void memo_set(Reader *reader, Node *node, void *memo)
{
    g_ptr_array_add(reader->memos, memo);
    node->memo = reader->memos->len;
}

/* evaluate.c */
Value *evaluate(Reader *reader, Node *node);
/* Most keys are plain names, which need no more than `room`. */
Value *evaluate_key(Reader *reader, Node *key, Value *room);
guint turns_to_unroll(const Reader *reader, const Value *items, const Node *body); /* or 0 */
Spot spot_of(const Reader *reader, const Node *node);
gboolean reader_matches(Reader *reader, Pattern *pattern, const char *text);

/* names.c */
Scope *scope_new(Reader *reader, Scope *parent, gboolean is_block);
Slot *scope_find(const Scope *scope, const char *name);
Value *name_value(Reader *reader, const char *name);
void name_set(Reader *reader, const char *name, Value *value, NodeKind how);
Value *member_value(Reader *reader, Value *object, Value *key);
Value *api_value(Reader *reader, const Api *api);
/* `how` is NODE_ASSIGN, NODE_DECLARE or NODE_LET. */
void assign(Reader *reader, Node *target, Value *value, NodeKind how);
/* What `node` names, as something that can be changed in place and that now holds `added`. */
Value *holder_of(Reader *reader, const Node *node, Value *added, Shape shape);
Value *variable_value(Reader *reader, const char *name); /* of the environment */

/* strings.c */
Value *string_literal(Reader *reader, Node *node);
Value *string_made(Reader *reader, const char *text, const Value *from);
Value *string_join(Reader *reader, const Slot *parts, guint count, const char *separator);
Value *string_format(Reader *reader, Value *format, const Slot *values, guint count);
Value *string_reversed(Reader *reader, Value *value);
Value *string_decoded(Reader *reader, Value *value, const char *codec);
Value *string_encoded(Reader *reader, const Value *value);
Value *characters_of(Reader *reader, Value *codes);
Value *settings_part(Reader *reader, Value *value, gboolean is_part);

/* functions.c */
Value *function_value(Reader *reader, Node *node);
gboolean function_is_being_read(const Value *function);
Value *function_members(Reader *reader, const Value *function);
void adopt_method(const Value *method, Value *owner);
Value *class_value(Reader *reader, Node *node);
Value *evaluate_call(Reader *reader, Node *node);
Value *call_value(Reader *reader, Value *callee, Call *call);
Value *call_callbacks(Reader *reader, const Call *call, Value *given);
void read_functions(Reader *reader);
void call_add(Reader *reader, Call *call, const char *key, Value *value);
Value *argument_at(const Call *call, guint position);
Value *argument_named(const Call *call, const char *const *keys); /* also in a record of options */
Value *arguments_from(Reader *reader, const Call *call, guint position, gboolean keywords);
Value *arguments_mixed(Reader *reader, const Call *call);

/* units.c */
Unit *unit_new(Reader *reader, guint32 file, SyntaxLanguage language, Node *code);
Node *parse_code(Reader *reader, guint32 file, CodeText code);
void read_unit(Reader *reader, Unit *unit);
Unit *script_of(Reader *reader, guint32 number);
SourceFile *file_at(Reader *reader, const char *path);
Value *document_of(Reader *reader, SourceFile *file);
/* `language` is for a file that has none of its own. */
Unit *script_at(Reader *reader, const char *path, SyntaxLanguage language);
const Api *library_named(Reader *reader, const char *name);
Value *import_module(Reader *reader, const char *name);
/* Each gives what it prints. In a shell, `is_included` keeps the caller's variables. */
Value *run_string(Reader *reader, Value *code, SyntaxLanguage language, gboolean is_included);
Value *run_script(Reader *reader, Unit *script, Value *arguments, gboolean is_included);

/* library.c, commands.c and shell.c */
Value *call_library(Reader *reader, Call *call);
Value *run_command(Reader *reader, Slot *words, guint count);
void add_command_line(Reader *reader, const char *written);
gboolean is_program_name(const Catalogue *catalogue, const char *name);
Value *evaluate_shell(Reader *reader, Node *node);
/* What the file or socket that is open under that number holds. */
Value *descriptor_input(Reader *reader, const Value *number);
Value *run_fetch(Reader *reader, const Api *program, const Slot *words, guint count);

/* sinks.c and sending.c */
typedef enum {
    CHANNEL_WEB,
    CHANNEL_SOCKET,
    CHANNEL_MESSAGE,
    CHANNEL_DNS,
    CHANNEL_LOGIN, /* to a machine where the user has an account */
} Channel;

typedef struct {
    Channel channel;
    Value *address, *body, *credentials;
} Sending;

/* Gives the connection, which has the marks of what comes back. */
Value *sink_send(Reader *reader, Sending sending);
Value *source_read(Reader *reader, Value *path);
Value *source_list(Reader *reader, Value *folder);
Value *source_named(Reader *reader, MarkKind kind, const char *label, const Service *service);
Value *source_of_api(Reader *reader, const Api *api);
Value *written_content(Reader *reader, const Value *path);
Value *temporary_path(Reader *reader);
void sink_write(Reader *reader, Value *path, Value *content, gboolean appends);
void sink_field(Reader *reader, const char *key, const Value *value);
void sink_delete(Reader *reader, Value *path);
void sink_run(Reader *reader, const Value *code);
/* Gives what the code has written there, if anything. */
Value *sink_run_file(Reader *reader, const Value *path);
void add_flow(Reader *reader, Flow flow, const char *verb, const char *name);
void add_behaviour(Reader *reader, BehaviourKind kind, const char *name);
guint line_of(SourceFile *file, size_t offset);
char *shown_text(Reader *reader, const char *text);
