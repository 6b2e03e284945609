/* A fuzz target gives one input to a family of parsers, and asserts what their headers promise. */
#pragma once

#include "base/json.h"
#include "formats/skills/search.h"

#define FUZZ_NOW ((Instant)1800000000)

typedef struct {
    const char *bytes; /* with nothing after them, so that ASan sees a read past their end */
    size_t length;
    const char *text; /* the same as valid UTF-8, ended by a NUL */
} FuzzInput;

typedef struct {
    const char *name; /* its inputs are in tests/fuzz/inputs/NAME/ */
    void (*run)(const FuzzInput *input);
} FuzzTarget;

extern const FuzzTarget *const fuzz_targets[];

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t length);

/* Each frees its argument, which may be NULL, after asserting that it is well formed. */
void check_text(char *text);
void check_json(json_t *value);

/* Reads each skill, and asserts that no path leads out of what was searched. */
void check_skill_search(const SkillSearch *search);

/* The input as a file in memory, for readers that want a path. */
typedef struct {
    int descriptor;
    char path[32];
} InputFile;

InputFile input_file(const FuzzInput *input);
void input_file_close(InputFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputFile, input_file_close)
