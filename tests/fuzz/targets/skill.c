/* A skill's files: their kind and encoding, front matter, outline and licence. */
#include "target.h"

#include "formats/license_text.h"
#include "formats/skills/content.h"
#include "formats/skills/front_matter.h"
#include "formats/skills/outline.h"

static void run(const FuzzInput *input)
{
    content_kind("SKILL.md", input->bytes, input->length);
    license_from_text(input->bytes, input->length);
    check_text(license_from_words(input->text));

    g_autoptr(GBytes) bytes = g_bytes_new_static(input->bytes, input->length);
    g_autoptr(GBytes) unix_lines = content_without_crlf(bytes);
    g_autoptr(GBytes) utf8 = content_as_utf8(unix_lines, NULL, NULL);
    size_t length = g_bytes_get_size(utf8);
    const char *text = length ? g_bytes_get_data(utf8, NULL) : "";
    g_assert_true(g_utf8_validate_len(text, length, NULL));
    content_is_prose("notes", text, length);

    FrontMatter front = front_matter_read(text, length);
    g_assert_cmpuint(front.body_offset, <=, length);
    SkillOutline outline = {0};
    check_text(
        outline_read(&outline, front.fields, text + front.body_offset, length - front.body_offset));
    check_json(front.fields);
}

const FuzzTarget skill_target = {"skill", run};
