/* What is known of a value without running the code that makes it. NULL is a value of which nothing
 * is known, and every function here takes it. */
#pragma once

#include "scan/code/catalogue.h"
#include "scan/code/node.h"

/* Each stands in a text for a part that is not known. */
#define HOLE "\1"
#define HOLE_OF_CODE "\2" /* that was downloaded or decoded */
#define HOLE_OF_DATA "\3" /* that has other marks */
#define HOLES HOLE HOLE_OF_CODE HOLE_OF_DATA

#define CUT_SHORT HOLE_OF_DATA HOLE_OF_CODE HOLE_OF_CODE HOLE /* ends a text that grew too long */

typedef struct {
    guint32 file, start, end;
} Spot;

/* One step of the way that a value came, and those before it. */
typedef struct Trail Trail;
struct Trail {
    Spot spot;
    const char *verb, *name;
    const Trail *previous;
    guint length;
};

typedef enum {
    MARK_KEYS = 1 << 0,
    MARK_ENVIRONMENT = 1 << 1,
    MARK_SETTINGS = 1 << 2,
    MARK_PERSONAL = 1 << 3,
    MARK_KNOWN_TOKEN = 1 << 4, /* of a service that the catalogue has */
    MARK_OTHER_TOKEN = 1 << 5,
    MARK_MACHINE = 1 << 6,
    MARK_DOWNLOAD = 1 << 7,
    MARK_RELEASE =
        1 << 8, /* downloaded from a project's releases, or from no address that is known */
    MARK_INSTALLER = 1 << 9, /* downloaded from a well-known maker */
    MARK_ANSWER = 1 << 10, /* of a well-known service, or of an address that came from elsewhere */
    MARK_SOCKET = 1 << 11,
    MARK_DECODED = 1 << 12,
    MARK_PRIVATE_PATH = 1 << 13,
    MARK_USERS_FILE = 1 << 14, /* a path found by searching a whole home folder or disk */
    MARK_ADDRESS = 1 << 15,
    MARK_OWN_JSON = 1 << 16, /* the text of one of the files that are being scanned */

    MARKS_TOKEN = MARK_KNOWN_TOKEN | MARK_OTHER_TOKEN,
    MARKS_PRIVATE = MARK_KEYS | MARK_ENVIRONMENT | MARK_SETTINGS | MARK_PERSONAL | MARKS_TOKEN,
    MARKS_REMOTE = MARK_DOWNLOAD | MARK_RELEASE | MARK_INSTALLER | MARK_ANSWER | MARK_SOCKET,
    MARKS_CODE = MARKS_REMOTE | MARK_DECODED,
    MARKS_FOLLOWED = MARKS_PRIVATE | MARKS_CODE | MARK_MACHINE | MARK_USERS_FILE,
    MARKS_ALL = 0x1FFFF,
} MarkKind;

/* Where some part of a value came from. */
typedef struct {
    MarkKind kind;
    gboolean is_part; /* one setting out of a file of them */
    gboolean is_encoded;
    const char *label; /* a path, a variable or a host */
    const SensitiveFiles *store;
    const Service *service;
    const Trail *trail;
} Mark;

/* Never changed once made. Each kind has room of its own, so that none can crowd out another. */
#define MAX_MARKS_OF_A_KIND 6

typedef struct {
    MarkKind kinds;
    guint count;
    Mark each[];
} MarkSet;

/* The strings in the source that a value was made from: one, or the union of two others. */
typedef struct Literal Literal;
struct Literal {
    Literal *left, *right;
    Spot spot;
    gboolean is_tested, is_shown, is_used;
};

typedef struct Value Value;
typedef struct Function Function;

typedef struct {
    const char *key; /* NULL in a list */
    Value *value;
    guint branch; /* in which it was last set */
} Slot;

typedef struct {
    Slot *slots;
    guint count, room;
    GTree *index; /* once it is long */
} Table;

typedef enum {
    SHAPE_PLAIN,
    SHAPE_FUNCTION,
    /* These are changed in place, and so shared between the names that hold them. */
    SHAPE_LIST,
    SHAPE_RECORD,
    SHAPE_OBJECT, /* a module, or a class and all of its instances */
    SHAPE_PROMISE,
    SHAPE_FILE,
    SHAPE_CONNECTION,
    SHAPE_INTERPRETER, /* a process that runs what it is sent */
} Shape;

struct Value {
    Shape shape;
    guint8 is_literal;
    guint8 appends; /* of a file */
    guint8 channel; /* of a connection */
    const char *text;
    const MarkSet *marks; /* of a collection, those of all that it holds */
    Literal *literal;
    const Api *api;
    Table *table;
    Function *function;
    /* A file's path, a connection's address, a class's base, or what a collection holds outside its
     * table. */
    Value *subject;
};

#define MAX_LIST_SLOTS 1024

void table_reserve(Arena *arena, Table *table, guint room);
Slot *table_find(const Table *table, const char *key);
Slot *table_add(Arena *arena, Table *table, const char *key, Value *value);

static inline const char *text_of(const Value *value)
{
    return value ? value->text : NULL;
}

static inline Shape shape_of(const Value *value)
{
    return value ? value->shape : SHAPE_PLAIN;
}

static inline MarkKind kinds_of(const Value *value)
{
    return value && value->marks ? value->marks->kinds : 0;
}

static inline guint count_of(const Value *value)
{
    return value && value->table ? value->table->count : 0;
}

/* Its text, when that has no hole. */
const char *whole_text_of(const Value *value);

Value *value_new(Arena *arena, Shape shape);
Value *value_copy(Arena *arena, const Value *value);
Value *value_of_text(Arena *arena, const char *text);

const MarkSet *mark_set_add(Arena *arena, const MarkSet *marks, Mark mark);
const MarkSet *mark_set_only(Arena *arena, const MarkSet *marks, MarkKind kinds);
const Mark *mark_of(const Value *value, MarkKind kinds);

#define for_each_mark(mark, value)                                                                 \
    for (const Mark *(mark) = kinds_of(value) ? (value)->marks->each : NULL;                       \
         (mark) && (mark) < (value)->marks->each + (value)->marks->count; (mark)++)

const Trail *trail_add(Arena *arena, const Trail *trail, Spot spot, const char *verb,
                       const char *name);

/* The same value, with this step added to the trails of its marks. */
Value *value_passing(Arena *arena, Value *value, Spot spot, const char *name);

/* Of a record, or of an object or its bases; or NULL. */
const Slot *field_of(const Value *object, const char *key);

/* The kinds of mark that the value has as a whole, rather than in one of its fields. */
MarkKind kinds_as_whole(const Value *value);

/* Something made from both, or from one, in a way that is not known. It may be `a` or `b` itself.
 */
Value *value_mix(Arena *arena, const Value *a, const Value *b);
Value *value_only(Arena *arena, const Value *value, MarkKind kinds);

/* One or the other. Where they differ, `newer` gives what can have only one answer. */
Value *value_either(Arena *arena, Value *older, Value *newer);

/* Gives `holder` the marks of `value`, in place. */
void value_absorb(Arena *arena, Value *holder, const Value *value);

/* Adds to a list, or to a record when there is a key. */
void value_put(Arena *arena, Value *collection, const char *key, Value *item);
void value_put_loose(Arena *arena, Value *collection, Value *item);
void value_put_all(Arena *arena, Value *collection, Value *items);

/* Any one thing that it holds. */
Value *value_element(Arena *arena, Value *collection);

/* Notes that the code only looks at the strings in it, that it prints them, or that it acts on
 * them. */
void value_note_shown(const Value *value);
void value_note_tested(const Value *value);
void value_note_used(const Value *value);
