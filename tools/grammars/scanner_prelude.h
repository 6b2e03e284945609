/* Put before each grammar's hand-written scanner. */
#pragma once

#define TREE_SITTER_REUSE_ALLOCATOR

#include <ctype.h>
#include <stdlib.h>
#include <tree_sitter/alloc.h>
#include <tree_sitter/parser.h>

/* All of a parse's memory must come from the library's allocator; see formats/syntax/ration.h. */
#define calloc ts_calloc
#define free ts_free

/* The shell's passes any code point to isdigit(), which looks it up in a table of 256. */
#undef isdigit
#define isdigit(code) ((code) >= '0' && (code) <= '9')

/* It also leaves four bytes out when it checks that a here-document's state fits the buffer. */
#undef TREE_SITTER_SERIALIZATION_BUFFER_SIZE
#define TREE_SITTER_SERIALIZATION_BUFFER_SIZE (1024 - 4)
