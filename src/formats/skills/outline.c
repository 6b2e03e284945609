#include "formats/skills/outline.h"

#include "base/ascii.h"
#include "base/text.h"

#include <string.h>

#define NAME_MAX_LENGTH 64
#define LABEL_MAX_BYTES 80
#define TITLE_MAX_CHARACTERS 200

/* clang-format off */
static const char *const when_cues[] = {
    "when", "use this", "use it", "use for", "use to", "use if", "use after", "use before",
    "used for", "used to", "useful for", "ideal for", "trigger", "if the user", "if you", "invoke",
    "时", "時", "用于", "用於", "适用", "適用", "触发", "觸發", "场景", "場景", "場合", NULL};
static const char *const input_labels[] = {
    "input", "prereq", "pre-req", "requirement", "required", "parameter", "argument", "setup",
    "set up", "install", "dependenc", "before you", "configuration", "options", "you need",
    "输入", "輸入", "前置", "前提", "参数", "參數", "依赖", "依賴", "准备", "準備", "安装", "安裝",
    "入力", NULL};
static const char *const output_labels[] = {
    "output", "result", "deliverable", "returns", "produces", "report", "response", "artifact",
    "outcome", "template", "success criteria", "输出", "輸出", "结果", "結果", "返回", "产出",
    "產出", "产物", "產物", "交付", "报告", "報告", "出力", NULL};
static const char *const example_labels[] = {
    "example", "usage", "quick start", "quickstart", "sample", "示例", "范例", "範例", "例子",
    "用法", "样例", "使用例", NULL};
static const char *const input_mentions[] = {
    "input", "require", "provide", "ask the user", "needs ", "输入", "輸入", "需要", "提供", NULL};
static const char *const output_mentions[] = {
    "output", "produce", "generate", "return", "save ", "输出", "輸出", "生成", "產生", "返回", NULL};
static const char *const example_mentions[] = {"example", "e.g.", "例如", "比如", NULL};
static const char *const step_labels[] = {"step ", "phase ", "stage ", "步骤", "步驟", "第", NULL};
/* clang-format on */

static guint8 pair_hash(const char *at)
{
    return (guint8)(at[0] * 31 + at[1]);
}

/* A text in lower case. Starting a search costs more than a label is long, so most cues are ruled
 * out by their first two bytes. */
typedef struct {
    const char *text;
    size_t length;
    guint8 may_begin[256];
} Folded;

static Folded folded_of(const char *text)
{
    Folded folded = {text, strlen(text)};
    if (folded.length > LABEL_MAX_BYTES)
        memset(folded.may_begin, TRUE, sizeof folded.may_begin);
    else
        for (size_t i = 0; i < folded.length; i++)
            folded.may_begin[pair_hash(text + i)] = TRUE;
    return folded;
}

static gboolean has_any(const Folded *folded, const char *const *cues)
{
    for (; *cues; cues++)
        if (folded->may_begin[pair_hash(*cues)] && strstr(folded->text, *cues))
            return TRUE;
    return FALSE;
}

static void note(Statement *statement, Statement strength, const Folded *folded,
                 const char *const *cues)
{
    if (*statement < strength && has_any(folded, cues))
        *statement = strength;
}

static void read_label(SkillOutline *outline, const char *text, size_t length)
{
    char label[LABEL_MAX_BYTES + 1];
    length = MIN(length, LABEL_MAX_BYTES);
    ascii_fold(label, text, length);
    label[length] = '\0';
    Folded folded = folded_of(label);
    note(&outline->inputs, STATED_UNDER_A_LABEL, &folded, input_labels);
    note(&outline->outputs, STATED_UNDER_A_LABEL, &folded, output_labels);
    note(&outline->examples, STATED_UNDER_A_LABEL, &folded, example_labels);

    gboolean is_step = g_ascii_isdigit(*label);
    for (const char *const *start = step_labels; *start; start++)
        is_step |= *label == **start && g_str_has_prefix(label, *start);
    outline->steps += is_step != 0;
}

/* "**Input:** a file" and "Output:" label what follows them, as a heading would. */
static void read_prose_line(SkillOutline *outline, const char *line)
{
    size_t digits = g_ascii_isdigit(*line) ? strspn(line, G_CSET_DIGITS) : 0;
    if (digits &&
        (line[digits] == '.' || line[digits] == ')' || g_str_has_prefix(line + digits, "、"))) {
        outline->steps++;
        outline->list_items++;
        return;
    }
    if (strchr("-*+", *line) && line[1] == ' ') {
        outline->list_items++;
        line += 2;
    }
    gboolean is_bold = line[0] == '*' && line[1] == '*';
    const char *label = is_bold ? line + 2 : line;
    size_t length = (size_t)(strchrnul(label, is_bold ? '*' : ':') - label);
    if (label[length] && length <= (is_bold ? 40 : 24))
        read_label(outline, label, length);
}

/* A Chinese or Japanese character is half a word. */
static guint count_words(const char *text, size_t length)
{
    const guchar *bytes = (const guchar *)text;
    guint words = 0, characters = 0;
    for (size_t i = 1; i < length; i++) {
        words += (guint)((bytes[i] <= ' ') & (bytes[i - 1] > ' '));
        characters += bytes[i] >= 0xE3 && bytes[i] <= 0xE9; /* U+3000 to U+9FFF */
    }
    return words + characters / 2;
}

/* Cuts `body` into lines. */
static char *read_lines(SkillOutline *outline, char *body)
{
    char *title = NULL;
    const char *fence = NULL;
    size_t fence_length = 0;
    for (; *body; outline->lines++) {
        char *line = body, *end = strchrnul(body, '\n');
        body = *end ? end + 1 : end;
        *end = '\0';
        while (*line == ' ' || *line == '\t')
            line++;
        size_t run = *line == '`' || *line == '~' ? strspn(line, *line == '`' ? "`" : "~") : 0;
        if (fence) {
            if (*line == *fence && run >= fence_length)
                fence = NULL;
        } else if (run >= 3 && !strchr(line + run, *line)) {
            fence = line;
            fence_length = run;
            outline->code_blocks++;
        } else if (*line == '#' && line[strspn(line, "#")] == ' ') {
            const char *heading = line + strspn(line, "# ");
            outline->headings++;
            read_label(outline, heading, strlen(heading));
            if (!title && line[1] == ' ' && *heading)
                title = text_shorten(g_strchomp(line + 2), TITLE_MAX_CHARACTERS);
        } else if (*line) {
            read_prose_line(outline, line);
        }
    }
    return title;
}

static void read_fields(SkillOutline *outline, const json_t *fields)
{
    const char *description = member_text(fields, "description");
    g_autofree char *lower = g_strstrip(g_ascii_strdown(description ? description : "", -1));
    outline->description_length = (guint)g_utf8_strlen(lower, -1);
    Folded folded = folded_of(lower);
    outline->says_when_to_use = has_any(&folded, when_cues) || member_get(fields, "when_to_use");
    if (member_get(fields, "argument-hint") || member_get(fields, "compatibility"))
        outline->inputs = STATED_UNDER_A_LABEL;
}

char *outline_read(SkillOutline *outline, const json_t *fields, const char *body, size_t length)
{
    read_fields(outline, fields);
    outline->words = count_words(body, length);

    g_autofree char *copy = g_strndup(body, length);
    char *title = read_lines(outline, copy);

    if (outline->code_blocks >= 2)
        outline->examples = STATED_UNDER_A_LABEL;
    else if (outline->code_blocks == 1)
        outline->examples = MAX(outline->examples, STATED_IN_PASSING);
    if (outline->inputs && outline->outputs && outline->examples)
        return title;

    ascii_fold(copy, body, length);
    Folded folded = folded_of(copy);
    note(&outline->inputs, STATED_IN_PASSING, &folded, input_mentions);
    note(&outline->outputs, STATED_IN_PASSING, &folded, output_mentions);
    note(&outline->examples, STATED_IN_PASSING, &folded, example_mentions);
    return title;
}

gboolean outline_name_is_valid(const char *name, const char *folder)
{
    size_t length = name ? strlen(name) : 0;
    return length > 0 && length <= NAME_MAX_LENGTH &&
           strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-") == length && name[0] != '-' &&
           name[length - 1] != '-' && !strstr(name, "--") && (!folder || text_equal(name, folder));
}
