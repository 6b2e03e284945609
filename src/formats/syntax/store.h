/* Trees that one reader has finished with, for another that needs those of the same texts. */
#pragma once

#include "formats/syntax/syntax.h"

typedef struct SyntaxStore SyntaxStore;

SyntaxStore *syntax_store_new(void);
void syntax_store_free(SyntaxStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SyntaxStore, syntax_store_free)

/* Takes `syntax`, and frees it at once if the store is full or NULL. */
void syntax_store_put(SyntaxStore *store, Syntax *syntax);

/* What syntax_parse() would give, or NULL if the store lacks it or is NULL. The caller frees. */
Syntax *syntax_store_take(SyntaxStore *store, SyntaxLanguage language, const char *text,
                          size_t length);
