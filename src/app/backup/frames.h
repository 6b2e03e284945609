/* The bytes of a backup: a first line, frames, and the SHA-256 of all that in hexadecimal.
 *
 * A frame is a byte for its kind, its length, its length once compressed with zlib, and those
 * compressed bytes. A length is four bytes, the highest first. */
#pragma once

#include "base/json.h"

typedef enum {
    FRAME_HEADER = 'H', /* the first: {version, made_at, migrations, tables, history, key_id} */
    FRAME_FILE = 'F',   /* {name}, within the data folder */
    FRAME_BYTES = 'B',  /* more of that file */
    FRAME_TABLE = 'T',  /* {name} */
    FRAME_PAGE = 'P',   /* more rows of that table */
    FRAME_END = 'E',
} FrameKind;

typedef struct FrameWriter FrameWriter;

/* The file appears only when frame_writer_finish() succeeds. */
MUST_CHECK FrameWriter *frame_writer_new(const char *path, GError **error);
MUST_CHECK gboolean frame_write(FrameWriter *writer, FrameKind kind, GBytes *content,
                                GError **error);
MUST_CHECK gboolean frame_write_json(FrameWriter *writer, FrameKind kind, const json_t *content,
                                     GError **error);
MUST_CHECK gboolean frame_writer_finish(FrameWriter *writer, gint64 *size, GError **error);
void frame_writer_free(FrameWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrameWriter, frame_writer_free)

/* The present frame, which is borrowed until the next. */
typedef struct {
    FrameKind kind;
    GBytes *content;
    FILE *file;
    gint64 size; /* of the file */
    gint64 at;
} FrameReader;

/* Checks the whole file against its digest, then reads the first frame. */
MUST_CHECK FrameReader *frame_reader_open(const char *path, GError **error);
MUST_CHECK gboolean frame_reader_next(FrameReader *reader, GError **error);
/* The present frame's object. The caller unrefs. */
MUST_CHECK json_t *frame_reader_json(const FrameReader *reader, GError **error);
void frame_reader_free(FrameReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrameReader, frame_reader_free)

/* Whether the file begins as a backup does. */
gboolean file_is_backup(const char *path);
