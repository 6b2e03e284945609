/* What library.c shares with the files that each handle some effects. */
#pragma once

#include "scan/code/reader.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Gives the call's result. */
typedef Value *(*LibraryHandler)(Reader *reader, Call *call);

/* By Effect; NULL for those of another file. */
extern const LibraryHandler file_handlers[EFFECT_COUNT], network_handlers[EFFECT_COUNT],
    running_handlers[EFFECT_COUNT], string_handlers[EFFECT_COUNT], value_handlers[EFFECT_COUNT];

/* A method works on its receiver, and a function on its first argument. */
Value *operand(const Call *call, guint position);
Value *first_given(const Call *call);
Value *everything_given(Reader *reader, const Call *call);
Value *address_given(const Call *call);

/* Writes to a file, a connection or an interpreter. */
void put_into(Reader *reader, Value *target, Value *data);

/* Handlers that others turn to, since a method's name alone may mean either. */
Value *library_request(Reader *reader, Call *call);
Value *library_transmit(Reader *reader, Call *call);
Value *library_keep(Reader *reader, Call *call);
