/* One small language that shell, Python and JavaScript are all translated into, so that values are
 * followed by one reader. It keeps what moves values about, and drops the rest. */
#pragma once

#include "formats/syntax/store.h"
#include "scan/code/arena.h"

/* The comments give the children. */
typedef enum {
    NODE_UNKNOWN,
    NODE_TEXT, /* a string or a number */
    NODE_NAME,
    NODE_SEQUENCE, /* statements; the last gives the value */
    NODE_BLOCK,    /* the same, with names of their own */
    NODE_BRANCHES, /* each may or may not run */
    NODE_JOIN,     /* the parts of a string */
    NODE_PATH,     /* the parts of a path */
    NODE_EITHER,   /* any one is the value */
    NODE_MIX,      /* the value is made from them in some other way; `text` is "^" for XOR */
    NODE_TEST,     /* they are only looked at */
    NODE_LIST,
    NODE_RECORD, /* pairs and spreads */
    NODE_PAIR,   /* key, value; also a keyword argument */
    NODE_SPREAD,
    NODE_MEMBER,   /* object, key */
    NODE_CALL,     /* callee, arguments */
    NODE_ASSIGN,   /* target, value; also a parameter and its default */
    NODE_DECLARE,  /* the same, for a new name in the nearest function */
    NODE_LET,      /* the same, for a new name in the nearest block */
    NODE_APPEND,   /* the same, as += */
    NODE_EACH,     /* target, collection, body */
    NODE_FUNCTION, /* list of parameters, body */
    NODE_CLASS,    /* base, body */
    NODE_RETURN,
    NODE_IMPORT, /* `text` is the module */
    NODE_OUTER,  /* `text` is a name of an enclosing scope, as Python's `global` says */

    /* A shell statement's value is what it prints. */
    NODE_VARIABLE,
    NODE_COMMAND,    /* words */
    NODE_OUTPUTS,    /* statements */
    NODE_PIPELINE,   /* statements */
    NODE_REDIRECTED, /* statement, redirections */
    NODE_FROM_FILE,  /* `text` is the descriptor, if one is written, and the operator */
    NODE_TO_FILE,    /* the same */
    NODE_FROM_TEXT,
    NODE_OUTPUT_FILE, /* the name of a file that holds what the child prints */
} NodeKind;

#define NODE_MAX_SIZE 0xFFFFFFU

typedef struct Node Node;
struct Node {
    NodeKind kind : 8;
    guint32 size : 24;  /* how many nodes it holds, which unlike its length survives minifying */
    guint32 start, end; /* in the file */
    guint32 memo;       /* the reader's number for what it has made of it, or 0 */
    const char *text;
    Node *first, *next;
};

/* Longer code is parsed in pieces that end between statements, which bounds the trees' memory. */
#define CODE_PIECE_BYTES ((size_t)256 * 1024)
#define CODE_MAX_DEPTH 400

typedef struct {
    SyntaxLanguage language;
    const char *text;
    size_t length;
    size_t offset;      /* of `text` in its file */
    SyntaxStore *trees; /* that may have its tree; or NULL */
} CodeText;

/* Fails when code is left out, for its depth or for lack of time; what was read is still given. */
Node *node_from_code(Arena *arena, CodeText code, gint64 deadline, GError **error);
