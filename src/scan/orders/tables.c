#include "scan/orders/tables.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    const void *rows;
    guint count;
} Table;

/* What a packed block begins with. `first` counts bytes from there. */
typedef struct {
    Rows tables[TABLE_COUNT];
} Contents;

void order_arrays_init(GArray *arrays[TABLE_COUNT])
{
    static const struct {
        guint row_bytes, first_rows;
    } layouts[TABLE_COUNT] = {
        [TABLE_SLOTS] = {sizeof(WordId), LEXICON_SLOTS},
        [TABLE_WORDS] = {sizeof(Word), FIRST_SPELT_WORD},
        [TABLE_BEGINNINGS] = {sizeof(Marks), FIRST_SPELT_WORD},
        [TABLE_SPELLINGS] = {sizeof(WordId), 1},
        [TABLE_CHOICES] = {sizeof(Choice), 1},
        [TABLE_STEPS] = {sizeof(Step), 1},
        [TABLE_PHRASES] = {sizeof(Phrase), 1},
        [TABLE_IDEAS] = {sizeof(Idea), 1},
        [TABLE_TEXTS] = {1, 1},
        [TABLE_ORDERS] = {sizeof(Order)},
        [TABLE_CLUES] = {sizeof(Clues), WAIVED_CLUES + 1},
        [TABLE_CLUES_OF_WORD] = {sizeof(guint16)},
    };
    for (guint name = 0, kind = 0; name < TABLE_COUNT; name++) {
        kind = layouts[name].row_bytes ? name : kind;
        arrays[name] = g_array_new(FALSE, TRUE, layouts[kind].row_bytes);
        g_array_set_size(arrays[name], layouts[kind].first_rows);
    }
}

static OrderTables view_of(const Table *table)
{
    OrderTables view = {
        .lexicon = {table[TABLE_SLOTS].rows, table[TABLE_WORDS].rows, table[TABLE_WORDS].count},
        .beginnings = table[TABLE_BEGINNINGS].rows,
        .spellings = table[TABLE_SPELLINGS].rows,
        .choices = table[TABLE_CHOICES].rows,
        .steps = table[TABLE_STEPS].rows,
        .phrases = table[TABLE_PHRASES].rows,
        .ideas = table[TABLE_IDEAS].rows,
        .idea_count = table[TABLE_IDEAS].count,
        .texts = table[TABLE_TEXTS].rows,
    };
    for (Genre genre = 0; genre < GENRE_COUNT; genre++)
        view.lists[genre] =
            (OrderList){table[TABLE_ORDERS + genre].rows, table[TABLE_ORDERS + genre].count,
                        table[TABLE_CLUES + genre].rows, table[TABLE_CLUES_OF_WORD + genre].rows};
    return view;
}

OrderTables order_tables_of_arrays(GArray *const arrays[TABLE_COUNT])
{
    Table tables[TABLE_COUNT];
    for (guint name = 0; name < TABLE_COUNT; name++)
        tables[name] = (Table){arrays[name]->data, arrays[name]->len};
    return view_of(tables);
}

GBytes *order_tables_pack(GArray *const arrays[TABLE_COUNT])
{
    static const max_align_t padding;
    const guint step = _Alignof(max_align_t);
    Contents contents = {0};
    GByteArray *block = g_byte_array_append(g_byte_array_new(), (void *)&contents, sizeof contents);
    for (guint name = 0; name < TABLE_COUNT; name++) {
        GArray *array = arrays[name];
        g_byte_array_append(block, (const void *)&padding, (step - block->len % step) % step);
        contents.tables[name] = (Rows){block->len, array->len};
        if (array->len > 0)
            g_byte_array_append(block, (void *)array->data,
                                array->len * g_array_get_element_size(array));
    }
    memcpy(block->data, &contents, sizeof contents);
    return g_byte_array_free_to_bytes(block);
}

OrderTables order_tables_unpack(const void *block)
{
    const Contents *contents = block;
    Table tables[TABLE_COUNT];
    for (guint name = 0; name < TABLE_COUNT; name++)
        tables[name] = (Table){(const char *)block + contents->tables[name].first,
                               contents->tables[name].count};
    return view_of(tables);
}

IdeaId idea_named(const OrderTables *tables, const char *name)
{
    for (IdeaId id = 1; id < tables->idea_count; id++)
        if (tables->ideas[id].name && strcmp(tables->texts + tables->ideas[id].name, name) == 0)
            return id;
    return 0;
}
