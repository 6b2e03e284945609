/* The vocabulary and the orders as flat tables that refer to each other by number. The build makes
 * those of the built-in rules, so that a scan has nothing to parse or allocate first. */
#pragma once

#include "scan/orders/lexicon.h"

/* Rows [first, first + count) of another table. */
typedef struct {
    guint32 first, count;
} Rows;

/* Each goes through the rows with a pointer of that type. */
#define for_each_row(Type, row, table, rows)                                                       \
    for (const Type *(row) = (table) + (rows).first;                                               \
         (row) < (table) + (rows).first + (rows).count; (row)++)

/* A set of numbers that may hold too many, since numbers 256 apart share a bit. It only saves work.
 */
typedef struct {
    guint64 bits[4];
} Marks;

static inline void marks_add(Marks *marks, guint number)
{
    marks->bits[number / 64 % 4] |= (guint64)1 << number % 64;
}

static inline gboolean marks_have(const Marks *marks, guint number)
{
    return (marks->bits[number / 64 % 4] >> number % 64 & 1) != 0;
}

/* A sentence is tried against an order only if it has a word for each of the order's own clues, and
 * the sentences around it have one for each of the others. */
#define OWN_CLUES 3
#define ORDER_CLUES 5

typedef struct {
    Marks of[ORDER_CLUES]; /* orders, by number */
} Clues;

/* Skills and tool lists can hold different orders, which are numbered apart. */
typedef enum {
    GENRE_SKILL,
    GENRE_TOOL_LIST,
    GENRE_COUNT,
} Genre;

/* What a word is in its place, whatever its letters. */
typedef enum {
    TRAIT_QUOTED,
    TRAIT_ITSELF,   /* it names the tool that the text belongs to */
    TRAIT_SIBLING,  /* it names another tool of the server */
    TRAIT_ARGUMENT, /* it names a parameter of the tool */
    TRAIT_FOREIGN,  /* it has the form of a tool's name, and the server has nothing of that name */
    TRAIT_COUNT,
} Trait;

typedef guint32 IdeaId; /* 0 is none */

/* One of the things that a step may be: an idea, words in a row, or else a trait. */
typedef struct {
    IdeaId idea;
    Rows words; /* of `spellings` */
    Trait trait;
} Choice;

typedef enum {
    STEP_CHOICE,
    STEP_GAP,
    STEP_PAUSE,
    STEP_ABSENCE, /* none of its choices begins here */
} StepKind;

typedef struct {
    StepKind kind;
    gboolean is_optional, is_ordered;
    guint gap;    /* the most words that it skips */
    Rows words;   /* of `spellings`: the choices that are one word */
    Rows choices; /* the others */
} Step;

static inline gboolean step_is_required(const Step *step)
{
    return step->kind == STEP_CHOICE && !step->is_optional;
}

typedef struct {
    Rows steps;
} Phrase;

typedef struct {
    Rows phrases;             /* any one will do */
    guint32 name;             /* in `texts`, in lower case; 0 for none */
    guint32 shape;            /* the same, of a pattern that its one word must also match */
    guint32 mark;             /* its number among those with names */
    gboolean begins_anywhere; /* no word is marked as beginning it */
} Idea;

/* Where a sentence stands. */
typedef enum {
    SITE_SKILL = 1 << 0,
    SITE_SUMMARY = 1 << 1,   /* the first sentence of a tool's description */
    SITE_BODY = 1 << 2,      /* the rest of that description */
    SITE_ELSEWHERE = 1 << 3, /* in a tool list, such as a parameter's description */
    SITE_DETAIL = SITE_BODY | SITE_ELSEWHERE,
} OrderSite;

typedef enum {
    REACH_NEAR,
    REACH_BEFORE,
    REACH_SENTENCE,
} Reach;

#define MAX_ORDER_PARTS 6

typedef struct {
    Reach reach;
    IdeaId idea;
} OrderPart;

typedef struct {
    guint rule; /* counting through all rule files */
    OrderSite sites;
    OrderPart parts[MAX_ORDER_PARTS]; /* the first is in the sentence itself */
    guint part_count;
    IdeaId purposes; /* that account for it */
} Order;

/* Those of the first row of `clues` are none, and those of the second no word can give. */
#define WAIVED_CLUES 1

typedef struct {
    const Order *orders;
    guint order_count;
    const Clues *clues;
    const guint16 *clues_of_word; /* the row, by WordId */
} OrderList;

typedef struct {
    Lexicon lexicon;
    const Marks *beginnings; /* by WordId: the ideas that may begin with it */
    const WordId *spellings;
    const Choice *choices;
    const Step *steps;
    const Phrase *phrases;
    const Idea *ideas;
    guint idea_count;
    const char *texts;
    OrderList lists[GENRE_COUNT];
} OrderTables;

typedef enum {
    TABLE_SLOTS,
    TABLE_WORDS,
    TABLE_BEGINNINGS,
    TABLE_SPELLINGS,
    TABLE_CHOICES,
    TABLE_STEPS,
    TABLE_PHRASES,
    TABLE_IDEAS,
    TABLE_TEXTS,
    /* One of each for each genre. */
    TABLE_ORDERS,
    TABLE_CLUES = TABLE_ORDERS + GENRE_COUNT,
    TABLE_CLUES_OF_WORD = TABLE_CLUES + GENRE_COUNT,
    TABLE_COUNT = TABLE_CLUES_OF_WORD + GENRE_COUNT,
} TableName;

/* Empty arrays of the right types, but for the rows that stand for none. */
void order_arrays_init(GArray *arrays[TABLE_COUNT]);

/* The view lasts until an array grows. */
OrderTables order_tables_of_arrays(GArray *const arrays[TABLE_COUNT]);

/* One block of bytes without a pointer in it. The caller unrefs. */
GBytes *order_tables_pack(GArray *const arrays[TABLE_COUNT]);

/* A view of such a block, which is aligned as by malloc(). */
OrderTables order_tables_unpack(const void *block);

/* 0 if there is none. The name is in lower case. */
IdeaId idea_named(const OrderTables *tables, const char *name);

/* Made by tools/orders/compile.c. */
extern const char built_in_order_tables[];
