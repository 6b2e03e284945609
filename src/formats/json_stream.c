#include "formats/json_stream.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_ELEMENT_BYTES = 16 * 1024 * 1024
};

/* Finds where each element ends, and leaves the reading of it to Jansson. */
typedef struct {
    FILE *file;
    gint64 line;
    gint64 column; /* characters taken from this line */
} Scanner;

static int take(Scanner *scanner)
{
    int byte = getc_unlocked(scanner->file);
    scanner->line += byte == '\n';
    scanner->column = byte == '\n' ? 0 : scanner->column + ((byte & 0xC0) != 0x80);
    return byte;
}

static int peek(Scanner *scanner)
{
    return ungetc(getc_unlocked(scanner->file), scanner->file);
}

/* JSON has no comments, but people write them, and none can be taken for anything else. */
static gboolean finish_comment(Scanner *scanner, int first)
{
    int second = peek(scanner);
    if (first == '/' && second != '/' && second != '*')
        return FALSE;
    if (first == '/' && second == '*') {
        take(scanner);
        for (int before = 0, byte; (byte = take(scanner)) != EOF; before = byte)
            if (before == '*' && byte == '/')
                break;
    } else {
        while (peek(scanner) != EOF && peek(scanner) != '\n' && peek(scanner) != '\r')
            take(scanner);
    }
    return TRUE;
}

static gboolean pass_comment(Scanner *scanner)
{
    if (peek(scanner) != '/' && peek(scanner) != '#')
        return FALSE;
    if (finish_comment(scanner, take(scanner)))
        return TRUE;
    scanner->column--;
    fseek(scanner->file, -1, SEEK_CUR);
    return FALSE;
}

static int peek_past_space(Scanner *scanner)
{
    do {
        while (peek(scanner) != EOF && g_ascii_isspace(peek(scanner)))
            take(scanner);
    } while (pass_comment(scanner));
    return peek(scanner);
}

/* Leaves the comment's line breaks in `text`, so that a later fault is placed on its own line. */
static gboolean blank_comment(Scanner *scanner, int first, GString *text)
{
    gint64 line = scanner->line;
    if (!finish_comment(scanner, first))
        return FALSE;
    if (text && text->len <= MAX_ELEMENT_BYTES)
        g_string_append_c(text, ' ');
    for (; text && line < scanner->line && text->len <= MAX_ELEMENT_BYTES; line++)
        g_string_append_c(text, '\n');
    return TRUE;
}

static gboolean take_if(Scanner *scanner, int wanted)
{
    return peek_past_space(scanner) == wanted && take(scanner) == wanted;
}

static Scanner scanner_at_start(FILE *file)
{
    fseek(file, 0, SEEK_SET);
    return (Scanner){file, .line = 1};
}

static gboolean complain(gint64 line, gint64 column, const char *cause, GError **error)
{
    return fail(error, ERROR_INPUT,
                "line %" G_GINT64_FORMAT ", column %" G_GINT64_FORMAT ": not valid JSON: %s", line,
                column, cause);
}

/* Passes over one value, copying no more than the limit to `text` unless that is NULL. */
static void pass_value(Scanner *scanner, GString *text)
{
    int first = peek_past_space(scanner);
    gboolean is_word = first != '{' && first != '[' && first != '"';
    gint64 depth = 0;
    gboolean in_string = FALSE;
    gboolean escaped = FALSE;
    do {
        if (is_word && (peek(scanner) == EOF || strchr(",]} \t\r\n", peek(scanner))))
            return;
        int byte = take(scanner);
        if (byte == EOF)
            return;
        if (!in_string && depth > 0 && (byte == '/' || byte == '#') &&
            blank_comment(scanner, byte, text))
            continue;
        if (text && text->len <= MAX_ELEMENT_BYTES)
            g_string_append_c(text, (char)byte);
        if (byte == '"' && !escaped)
            in_string = !in_string;
        else if (!in_string)
            depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        escaped = in_string && !escaped && byte == '\\';
    } while (is_word || in_string || depth > 0);
}

static json_t *read_value(Scanner *scanner, gint64 *line, GError **error)
{
    peek_past_space(scanner);
    Scanner start = *scanner;
    *line = start.line;
    g_autoptr(GString) text = g_string_new(NULL);
    pass_value(scanner, text);
    if (text->len > MAX_ELEMENT_BYTES)
        return fail_null(error, ERROR_INPUT,
                         "line %" G_GINT64_FORMAT
                         ": one element is larger than the limit of %s bytes",
                         start.line, text_count(MAX_ELEMENT_BYTES).text);

    json_error_t problem;
    json_t *value = json_load_any(text->str, text->len, &problem);
    if (!value) {
        g_autofree char *cause = json_error_cause(&problem);
        complain(start.line + problem.line - 1,
                 problem.column + (problem.line == 1 ? start.column : 0),
                 text->len > 0 ? cause : "expected a value", error);
    }
    return value;
}

static gboolean visit_value(Scanner *scanner, JsonVisitor visit, gpointer data, GError **error)
{
    gint64 line;
    g_autoptr(json_t) value = read_value(scanner, &line, error);
    return value && visit(value, line, data, error);
}

static gboolean expect(Scanner *scanner, int wanted, const char *cause, GError **error)
{
    return take_if(scanner, wanted) || complain(scanner->line, scanner->column + 1, cause, error);
}

static gboolean visit_array(Scanner *scanner, JsonVisitor visit, gpointer data, GError **error)
{
    if (take_if(scanner, '[') && take_if(scanner, ']'))
        return TRUE;
    do {
        if (!visit_value(scanner, visit, data, error))
            return FALSE;
    } while (take_if(scanner, ','));
    return expect(scanner, ']', "expected ',' or ']'", error);
}

/* The next member's name, with the scanner left at its value; NULL at anything else. */
static json_t *read_member_name(Scanner *scanner)
{
    gint64 line;
    g_autoptr(json_t) name =
        peek_past_space(scanner) == '"' ? read_value(scanner, &line, NULL) : NULL;
    return name && take_if(scanner, ':') ? g_steal_pointer(&name) : NULL;
}

static gboolean seek_list(Scanner *scanner, const char *const *list_members)
{
    if (!list_members || !take_if(scanner, '{'))
        return FALSE;
    do {
        g_autoptr(json_t) name = read_member_name(scanner);
        if (!name)
            return FALSE;
        if (g_strv_contains(list_members, json_string_value(name)) &&
            peek_past_space(scanner) == '[')
            return TRUE;
        pass_value(scanner, NULL);
    } while (take_if(scanner, ','));
    return FALSE;
}

static gboolean finish_object(Scanner *scanner, GError **error)
{
    while (take_if(scanner, ',')) {
        g_autoptr(json_t) name = read_member_name(scanner);
        if (!name)
            return complain(scanner->line, scanner->column + 1, "expected a member's name", error);
        pass_value(scanner, NULL);
    }
    return expect(scanner, '}', "expected ',' or '}'", error);
}

static gboolean visit_top_level(Scanner *scanner, const char *const *list_members,
                                JsonVisitor visit, gpointer data, GError **error)
{
    if (peek_past_space(scanner) == '[')
        return visit_array(scanner, visit, data, error);

    Scanner start = *scanner;
    long offset = ftell(scanner->file);
    if (seek_list(scanner, list_members))
        return visit_array(scanner, visit, data, error) && finish_object(scanner, error);
    *scanner = start;
    fseek(scanner->file, offset, SEEK_SET);
    return visit_value(scanner, visit, data, error);
}

gboolean json_stream_each(FILE *file, const char *const *list_members, JsonVisitor visit,
                          gpointer data, GError **error)
{
    Scanner scanner = scanner_at_start(file);
    while (peek_past_space(&scanner) != EOF)
        if (!visit_top_level(&scanner, list_members, visit, data, error))
            return FALSE;
    return !ferror(file) || fail(error, ERROR_UNAVAILABLE, "the file could not be read to its end");
}

static json_t *first_members(Scanner *scanner)
{
    gboolean in_array = take_if(scanner, '[');
    if (!take_if(scanner, '{'))
        return in_array && take_if(scanner, ']') ? json_object() : NULL;
    json_t *members = json_object();
    do {
        g_autoptr(json_t) name = read_member_name(scanner);
        if (!name)
            break;
        member_set(members, json_string_value(name), json_true());
        pass_value(scanner, NULL);
    } while (take_if(scanner, ','));
    return members;
}

json_t *json_stream_first_members(FILE *file)
{
    Scanner scanner = scanner_at_start(file);
    json_t *members = first_members(&scanner);
    fseek(file, 0, SEEK_SET);
    return members;
}

static gboolean split_array(Scanner *scanner, GPtrArray *texts)
{
    if (take_if(scanner, '[') && take_if(scanner, ']'))
        return TRUE;
    do {
        GString *text = g_string_new(NULL);
        pass_value(scanner, text);
        g_ptr_array_add(texts, g_string_free_to_bytes(text));
    } while (take_if(scanner, ','));
    return take_if(scanner, ']');
}

json_t *json_stream_split(FILE *file, const char *list_member, GPtrArray *texts)
{
    Scanner scanner = scanner_at_start(file);
    g_autoptr(json_t) others = json_object();
    if (!take_if(&scanner, '{'))
        return NULL;
    do {
        g_autoptr(json_t) name = read_member_name(&scanner);
        const char *key = json_string_value(name);
        gint64 line;
        json_t *value = NULL;
        if (text_equal(key, list_member) && peek_past_space(&scanner) == '[')
            value = split_array(&scanner, texts) ? json_array() : NULL;
        else if (key)
            value = read_value(&scanner, &line, NULL);
        if (!value)
            return NULL;
        member_set(others, key, value);
    } while (take_if(&scanner, ','));
    return take_if(&scanner, '}') ? g_steal_pointer(&others) : NULL;
}
