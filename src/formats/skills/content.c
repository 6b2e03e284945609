#include "formats/skills/content.h"

#include "base/encoding.h"

#include <string.h>

typedef struct {
    const char *bytes;
    size_t length, offset;
    ContentKind kind;
} Signature;

#define SIGNATURE(bytes, offset, kind)                                                             \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, offset, kind                                                     \
    }

static const Signature signatures[] = {
    SIGNATURE("\177ELF", 0, CONTENT_PROGRAM),
    SIGNATURE("MZ\x90", 0, CONTENT_PROGRAM),
    SIGNATURE("\xCF\xFA\xED\xFE", 0, CONTENT_PROGRAM), /* Mach-O */
    SIGNATURE("\xCE\xFA\xED\xFE", 0, CONTENT_PROGRAM),
    SIGNATURE("\xCA\xFE\xBA\xBE", 0, CONTENT_PROGRAM), /* universal Mach-O, Java */
    SIGNATURE("\0asm", 0, CONTENT_PROGRAM),
    SIGNATURE("PK\3\4", 0, CONTENT_ARCHIVE),
    SIGNATURE("PK\5\6", 0, CONTENT_ARCHIVE),
    SIGNATURE("\x1F\x8B", 0, CONTENT_ARCHIVE),
    SIGNATURE("1AY&SY", 4, CONTENT_ARCHIVE), /* bzip2 */
    SIGNATURE("\3757zXZ", 0, CONTENT_ARCHIVE),
    SIGNATURE("\x28\xB5\x2F\xFD", 0, CONTENT_ARCHIVE), /* Zstandard */
    SIGNATURE("7z\xBC\xAF", 0, CONTENT_ARCHIVE),
    SIGNATURE("Rar!\x1A", 0, CONTENT_ARCHIVE),
    SIGNATURE("ustar\0", 257, CONTENT_ARCHIVE),
    SIGNATURE("ustar  \0", 257, CONTENT_ARCHIVE),
    SIGNATURE("%PDF-", 0, CONTENT_OPAQUE),
    SIGNATURE("\x89PNG", 0, CONTENT_OPAQUE),
    SIGNATURE("\xFF\xD8\xFF", 0, CONTENT_OPAQUE),
    SIGNATURE("GIF8", 0, CONTENT_OPAQUE),
    SIGNATURE("WEBP", 8, CONTENT_OPAQUE),
};

#define PROSE_SUFFIXES " md markdown mdx mdc txt rst adoc org prompt "
#define SCRIPT_SUFFIXES " sh bash zsh fish py js mjs cjs ts rb pl php ps1 psm1 bat cmd vbs lua "
#define PROGRAM_SUFFIXES " exe dll so dylib pyc pyo pyd jar class msi dmg pkg deb rpm apk node "
#define DOCUMENT_SUFFIXES                                                                          \
    " docx xlsx pptx dotx xltx potx odt ods odp epub key pages numbers sketch "
#define ARCHIVE_SUFFIXES " zip tar tgz gz bz2 xz zst "

static gboolean has_suffix_among(const char *name, const char *suffixes)
{
    const char *dot = strrchr(name, '.');
    if (!dot || !dot[1] || strchr(dot, ' '))
        return FALSE;
    g_autofree char *spaced = g_strconcat(" ", dot + 1, " ", NULL);
    return strcasestr(suffixes, spaced) != NULL;
}

static gboolean begins_with(const char *bytes, size_t length, const char *start, size_t count)
{
    return length >= count && memcmp(bytes, start, count) == 0;
}

static gboolean has_wide_mark(const char *bytes, size_t length)
{
    const char *encoding = encoding_marked(bytes, length);
    return encoding && strcmp(encoding, "UTF-8") != 0;
}

/* A stray NUL does not stop a shell, so it must not stop the scanner either. */
static gboolean looks_binary(const char *bytes, size_t length)
{
    size_t head = MIN(length, CONTENT_HEAD_BYTES), controls = 0;
    for (size_t i = 0; i < head; i++)
        controls += (guchar)bytes[i] < '\t' || ((guchar)bytes[i] > '\r' && (guchar)bytes[i] < 27);
    return controls * 32 > head;
}

ContentKind content_kind(const char *name, const char *bytes, size_t length)
{
    /* Whatever an agent or an interpreter would take as text is scanned, however it begins. */
    if (has_suffix_among(name, PROSE_SUFFIXES SCRIPT_SUFFIXES) ||
        begins_with(bytes, length, "#!", 2))
        return CONTENT_TEXT;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        const Signature *known = &signatures[i];
        if (length < known->offset + known->length ||
            memcmp(bytes + known->offset, known->bytes, known->length) != 0)
            continue;
        if (known->kind == CONTENT_ARCHIVE && has_suffix_among(name, DOCUMENT_SUFFIXES))
            return CONTENT_OPAQUE;
        return has_suffix_among(name, PROGRAM_SUFFIXES) ? CONTENT_PROGRAM : known->kind;
    }
    if (has_wide_mark(bytes, length) || !looks_binary(bytes, length))
        return CONTENT_TEXT;
    return has_suffix_among(name, PROGRAM_SUFFIXES) || begins_with(bytes, length, "MZ", 2)
               ? CONTENT_PROGRAM
               : CONTENT_OPAQUE;
}

gboolean content_has_archive_name(const char *name)
{
    return has_suffix_among(name, ARCHIVE_SUFFIXES);
}

gboolean content_is_prose(const char *name, const char *text, size_t length)
{
    const char *slash = strrchr(name, '/');
    gboolean is_bare_document = g_str_has_prefix(slash ? slash + 1 : name, "README");
    return !begins_with(text, length, "#!", 2) &&
           (is_bare_document || has_suffix_among(name, PROSE_SUFFIXES));
}

GBytes *content_without_crlf(GBytes *bytes)
{
    size_t length;
    const char *text = g_bytes_get_data(bytes, &length);
    if (length == 0 || !memchr(text, '\r', length) || has_wide_mark(text, length))
        return g_bytes_ref(bytes);
    char *plain = g_malloc(length);
    size_t kept = 0;
    char lone_return = memchr(text, '\n', length) ? '\r' : '\n'; /* as old Macs ended lines */
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '\r')
            plain[kept++] = text[i];
        else if (i + 1 == length || text[i + 1] != '\n')
            plain[kept++] = lone_return;
    }
    return g_bytes_new_take(plain, kept);
}

/* What a shell would make of the bytes: it passes over a NUL, and a bad byte spoils no other. */
static GBytes *valid_part(GBytes *bytes)
{
    size_t length;
    const char *text = g_bytes_get_data(bytes, &length);
    g_autoptr(GString) kept = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++)
        if (text[i])
            g_string_append_c(kept, text[i]);
    size_t mark = g_str_has_prefix(kept->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char *valid = g_utf8_make_valid(kept->str + mark, -1);
    return g_bytes_new_take(valid, strlen(valid));
}

GBytes *content_as_utf8(GBytes *bytes, const char *encoding, GError **flaw)
{
    size_t length;
    const char *start = g_bytes_get_data(bytes, &length);
    gboolean is_wide = has_wide_mark(start, length);
    /* Real UTF-16 has NULs; without any, the mark is a disguise for one-byte text. */
    if (is_wide && length > 2 && !memchr(start, '\0', length)) {
        g_set_error(flaw, ASSAY_ERROR, ERROR_INPUT,
                    "it has the byte order mark of UTF-16, but not one line of it");
        return valid_part(bytes);
    }
    /* An agent reads a file that is UTF-8 as such, whatever the other files of its skill are. */
    gboolean is_utf8 = !encoding || g_utf8_validate_len(start, length, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) text = encoding_decode(bytes, is_utf8 ? NULL : encoding, &cause);
    if (!text) {
        g_set_error(flaw, ASSAY_ERROR, ERROR_INPUT, "%s; " ENCODING_ADVICE, cause->message);
        return valid_part(bytes);
    }
    start = g_bytes_get_data(text, &length);
    g_autoptr(GBytes) plain = memchr(start, '\0', length) ? valid_part(text) : g_bytes_ref(text);
    return is_wide ? content_without_crlf(plain) : g_steal_pointer(&plain);
}
