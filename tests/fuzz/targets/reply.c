/* What comes back: the reply of a confined child, which may have been subverted; and the headers
 * and JSON of a server or an A2A agent, and the hosts file.
 *
 * A child's reply is its parser's name on one line, and then a GVariant, as text or as bytes. */
#include "target.h"

#include "base/text.h"
#include "collect/mcp/oauth.h"
#include "collect/reviews/a2a.h"
#include "collect/sources/survey.h"
#include "net/local_names.h"
#include "rules/skills/risk.h"
#include "sandbox/parsers/archive.h"
#include "sandbox/parsers/checkout.h"
#include "sandbox/parsers/image.h"
#include "sandbox/parsers/list.h"
#include "sandbox/parsers/package.h"
#include "sandbox/parsers/page.h"
#include "sandbox/parsers/skill.h"
#include "sandbox/parsers/tools.h"

static void read_archive(GVariant *reply)
{
    g_autoptr(SkillSearch) search = skill_search_of_reply(reply, "kit", NULL);
    if (search)
        check_skill_search(search);
}

static void read_charset(GVariant *reply)
{
    check_text(g_variant_dup_string(reply, NULL));
}

static void read_checkout(GVariant *reply)
{
    g_autoptr(CheckoutFacts) facts = NULL;
    if (!checkout_facts_of_reply(reply, "/kit/", "/kit/wrap", &facts, NULL) || !facts)
        return;
    g_assert_true(!facts->commit || !strpbrk(facts->commit, "/.\n"));
    check_json(json_instant(facts->head_at));
}

static void read_feed(GVariant *reply)
{
    check_json(feed_links_of_reply(reply, NULL));
}

static void read_image(GVariant *reply)
{
    g_autoptr(C2paReport) report = c2pa_report_of_reply(reply, FALSE, NULL);
    if (!report)
        return;
    g_assert_cmpint(report->state, !=, C2PA_TRUSTED);
    check_json(c2pa_report_json(report));
}

static void read_list(GVariant *reply)
{
    g_autoptr(LinkList) list = link_list_of_reply(reply, NULL);
    for (guint i = 0; list && i < list->projects->len; i++) {
        const ListedProject *project = list->projects->pdata[i];
        g_assert_true(project->name && (project->repo || project->homepage));
    }
}

static void read_manifest(GVariant *reply)
{
    SkillManifest manifest = skill_manifest_of_reply(reply, NULL);
    if (!manifest.fields)
        return;
    char path[] = "wrap";
    g_autoptr(Skill) skill = skill_new();
    skill_take_manifest(skill, &(SkillSource){path, path}, manifest);
    g_assert_nonnull(skill->name);
    check_json(skill_outline_json(&skill->outline));
}

static void read_page(GVariant *reply)
{
    g_autoptr(json_t) asked = json_pack("[s, s]", "search", "oauth");
    g_autoptr(PageFacts) facts = page_facts_of_reply(reply, &(PageQuestions){asked, asked}, NULL);
    g_assert_true(!facts || json_array_size(facts->named_methods) <= json_array_size(asked));
}

static void read_scan(GVariant *reply)
{
    g_autoptr(SkillScan) scan = skill_scan_new();
    if (!skill_scan_add_reply(scan, reply, NULL))
        return;
    findings_sort(scan->findings);
    g_assert_cmpint(risk_deduction(scan->findings), <=, RISK_MAX_DEDUCTION);
    check_json(skill_scan_json(scan));
}

static void read_package(GVariant *reply)
{
    g_autoptr(ReleaseContents) contents = release_contents_of_reply(reply, NULL);
    check_json(contents ? release_contents_json(contents) : NULL);
}

static void read_tool_list(GVariant *reply)
{
    g_autoptr(ToolScan) scan = tool_scan_of_reply(reply, NULL);
    check_json(scan ? findings_json(scan->findings) : NULL);
}

typedef void (*ReplyReader)(GVariant *reply);

static ReplyReader reader_for(const Parser *parser)
{
    static const struct {
        const char *parser;
        ReplyReader read;
    } readers[] = {
        {"archive", read_archive}, {"charset", read_charset},     {"git", read_checkout},
        {"feed", read_feed},       {"image", read_image},         {"list", read_list},
        {"YAML", read_manifest},   {"package", read_package},     {"page", read_page},
        {"skill", read_scan},      {"tool list", read_tool_list},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (text_equal(readers[i].parser, parser->name))
            return readers[i].read;
    g_error("the %s parser's replies are not fuzzed", parser->name);
}

/* g_variant_parse does not check that the strings that it makes are UTF-8. */
static gboolean is_safe_to_parse(const char *text)
{
    return g_utf8_validate(text, -1, NULL) && !strstr(text, "\\u") && !strstr(text, "\\U");
}

/* In normal form, since a sandbox refuses any other. */
static GVariant *reply_of(const Parser *parser, const FuzzInput *input, size_t start)
{
    const GVariantType *type = G_VARIANT_TYPE(parser->reply_type);
    const char *text = input->text + start;
    g_autoptr(GBytes) bytes = g_bytes_new(input->bytes + start, input->length - start);
    g_autoptr(GVariant) given =
        is_safe_to_parse(text) ? g_variant_parse(type, text, NULL, NULL, NULL) : NULL;
    if (!given)
        given = g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, FALSE));
    return g_variant_get_normal_form(given);
}

static gboolean read_as_child(const Parser *parser, const FuzzInput *input)
{
    ReplyReader read = reader_for(parser);
    size_t length = strlen(parser->name);
    if (!g_str_has_prefix(input->text, parser->name) || input->text[length] != '\n')
        return FALSE;
    g_autoptr(GVariant) reply = reply_of(parser, input, length + 1);
    read(reply);
    return TRUE;
}

static void read_quota_headers(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 5);
    if (g_strv_length(lines) < 4)
        return;
    Budget budget = {0};
    gint64 now_ms = FUZZ_NOW * 1000, open_ms = 0;
    budget_learn(&budget, &(BudgetReply){429, lines[0], lines[1], lines[2], lines[3]}, now_ms,
                 1000);
    g_assert_true(budget_state(&budget, now_ms, &open_ms) == BUDGET_OPEN || open_ms > now_ms);
    budget_balance(&budget, now_ms);
}

static void read_header_lines(const FuzzInput *input)
{
    g_autoptr(NetResponse) response = net_response_new();
    for (const char *at = input->bytes, *end = at + input->length; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *next = newline ? newline + 1 : end;
        net_response_add_header(response, at, (size_t)(next - at));
        at = next;
    }
    check_text(net_response_header_list(response, "WWW-Authenticate"));
}

static void read_as_agent(const json_t *answer, gboolean is_v1)
{
    A2aAgent agent = {.is_v1 = is_v1};
    json_t *turn = json_object();
    gboolean is_taken = a2a_take_answer(&agent, answer, turn, NULL);
    g_assert_cmpint(is_taken, ==, member_text(turn, "reply") != NULL);
    check_json(turn);
    a2a_agent_clear(&agent);
}

static void read_as_server(const FuzzInput *input)
{
    check_text(challenge_parameter(input->text, "resource_metadata"));
    read_quota_headers(input->text);
    read_header_lines(input);

    g_autoptr(NetResponse) response = net_response_new();
    response->status = 200;
    g_string_append_len(response->body, input->bytes, (gssize)input->length);
    g_autoptr(json_t) body = survey_read_json(response, NULL);
    check_text(tool_result_text(body));
    read_as_agent(body, FALSE);
    read_as_agent(body, TRUE);

    g_autoptr(LocalNames) names = local_names_new((const char *[]){NULL}, input->text);
    g_assert_nonnull(local_names_find(names, "localhost"));
}

static void run(const FuzzInput *input)
{
    for (const Parser *const *parser = parsers; *parser; parser++)
        if (read_as_child(*parser, input))
            return;
    read_as_server(input);
}

const FuzzTarget reply_target = {"reply", run};
