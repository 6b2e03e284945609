/* A text laid out for matching. Patterns see one passage at a time: a line, with the lines that
 * only continue it. */
#pragma once

#include "scan/pattern.h"

typedef enum {
    PLACE_PROSE = 1 << 0,
    PLACE_COMMENT = 1 << 1, /* of Markdown: an agent reads it, a person sees nothing */
    PLACE_BLOCK = 1 << 2,   /* fenced code */
    PLACE_SCRIPT = 1 << 3,  /* any text file that is not prose */
    PLACE_TOOL = 1 << 4,    /* a string of an MCP tool list, which is laid out as prose */
    PLACES_IN_SKILLS = PLACE_PROSE | PLACE_COMMENT | PLACE_BLOCK | PLACE_SCRIPT,
} Place;

typedef struct {
    Span span;
    Place place;
} Region;

/* A longer passage is searched through windows that overlap, so that the time that a pattern takes
 * is in proportion to the text whatever its lines. */
#define LONG_PASSAGE_BYTES 4096

typedef struct {
    Span span;
    Span own; /* where a match must start; these do not overlap */
    Span passage;
} Window;

typedef struct {
    const char *original;
    char *text; /* as long as the original, with blanks for soft line breaks and emphasis */
    size_t length;
    Place place;     /* outside every region */
    GArray *regions; /* of Region, in order */
    GArray *windows; /* of Window, in order */
} Document;

/* `text` is valid UTF-8 and must outlive the result. `place` is PLACE_PROSE or PLACE_SCRIPT. */
Document *document_new(const char *text, size_t length, Place place);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

Region document_region(const Document *document, size_t offset);
Place document_places(const Document *document, Span span); /* at least those that it has */
Span document_passage(const Document *document, size_t offset);
/* The first window whose own part ends after `offset`, or NULL. */
const Window *document_window(const Document *document, size_t offset);
/* Of a window's span; a passage is all its own. */
Span document_own_part(const Document *document, Span span);
guint document_line(const Document *document, size_t offset);

/* `span` with up to `bytes` more on each side, in whole characters and inside `bounds`. */
Span document_widen(const Document *document, Span span, size_t bytes, Span bounds);

/* Whether a line opens an item of a list, a row of a table or a quotation. */
gboolean line_is_item(const char *line);
