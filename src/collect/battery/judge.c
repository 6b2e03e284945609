#include "collect/battery/judge.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/battery/auth_method.h"

#include <string.h>

enum {
    MAX_NAMED_IN_A_REASON = 10,
    MAX_NAME_CHARACTERS = 60,
};

G_GNUC_PRINTF(4, 5)
static void decide(Scoresheet *sheet, CheckId check, CheckResult result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_decref(sheet->checks[check].reason);
    sheet->checks[check].result = result;
    sheet->checks[check].reason = message_from_list(format, arguments);
    va_end(arguments);
}

static gboolean applies(const Scoresheet *sheet, CheckId check)
{
    g_autoptr(json_t) why_not = check_skip_reason(check, sheet->claims);
    return !why_not;
}

void scoresheet_init(Scoresheet *sheet, json_t *claims)
{
    *sheet = (Scoresheet){json_incref(claims), declared_auth_methods(claims)};
    for (CheckId check = 0; check < CHECK_COUNT; check++) {
        json_t *why_not = check_skip_reason(check, claims);
        sheet->checks[check].trail = json_array();
        sheet->checks[check].reason = why_not;
        if (why_not)
            sheet->checks[check].result = RESULT_SKIP;
    }
    if (scoresheet_is_open(sheet, CHECK_ENDPOINT) && !member_text(claims, "endpoint"))
        decide(sheet, CHECK_ENDPOINT, RESULT_FAIL,
               N_("[no_endpoint] The interfaces include api or mcp, but no endpoint is declared. "
                  "Declare its URL."));
}

void scoresheet_clear(Scoresheet *sheet)
{
    json_decref(sheet->claims);
    json_decref(sheet->unseen_methods);
    for (CheckId check = 0; check < CHECK_COUNT; check++) {
        json_decref(sheet->checks[check].reason);
        json_decref(sheet->checks[check].trail);
    }
}

void scoresheet_add_trail(Scoresheet *sheet, CheckId check, const NetResponse *response)
{
    g_autoptr(json_t) hops = net_response_trail(response);
    json_array_extend(sheet->checks[check].trail, hops);
}

/* The first few, quoted. The caller frees. */
static char *quoted_names(const json_t *names)
{
    GString *text = g_string_new(NULL);
    size_t count = json_array_size(names), shown = MIN(count, MAX_NAMED_IN_A_REASON);
    for (size_t i = 0; i < shown; i++) {
        g_autofree char *name =
            text_shorten(json_string_value(json_array_get(names, i)), MAX_NAME_CHARACTERS);
        g_string_append_printf(text, "%s\"%s\"", i > 0 ? ", " : "", name);
    }
    if (shown < count)
        g_string_append_printf(text, " and %zu more", count - shown);
    return g_string_free(text, FALSE);
}

/* A page that is larger than the cap is judged on its beginning. */
static gboolean has_loaded(const NetResponse *response)
{
    return response->status / 100 == 2 &&
           (response->failure == NET_OK || response->failure == NET_TOO_LARGE);
}

static const char *size_note(const NetResponse *response)
{
    return response->failure == NET_TOO_LARGE ? " It is too large, so only its beginning was read."
                                              : "";
}

static json_t *only_a_shell(const char *page)
{
    return message_new(
        N_("[script_shell] The %s is only a script shell: its text appears once JavaScript runs, "
           "and the battery runs none. Render the text on the server."),
        page);
}

static void fail_fetch(Scoresheet *sheet, CheckId check, const char *subject,
                       const NetResponse *response)
{
    int status = response->status;
    gboolean is_about_status = status >= 400 || response->failure == NET_OK;
    const char *advice = status == 401 || status == 403   ? "Let it be read without a login or a "
                                                            "bot challenge."
                         : status == 404 || status == 410 ? "Correct the URL, or restore the page."
                         : status >= 500                  ? "Mend the server error."
                                                          : "It must answer with a 2xx status.";
    if (is_about_status)
        decide(sheet, check, RESULT_FAIL, N_("[bad_status] The %s answered %d. %s"), subject,
               status, advice);
    else
        decide(sheet, check, RESULT_FAIL,
               status ? N_("[not_loaded] The %s did not load: %p.")
                      : N_("[no_response] The %s gave no response: %p."),
               subject, json_incref(response->reason));
}

gboolean scoresheet_asks_of_page(const Scoresheet *sheet, CheckId check,
                                 const NetResponse *response, PageQuestions *questions)
{
    *questions = (PageQuestions){.wants_price = check == CHECK_PRICING};
    if (check == CHECK_HOMEPAGE && scoresheet_is_open(sheet, CHECK_CAPABILITIES))
        questions->capabilities = member_get(sheet->claims, "capabilities");
    if (check == CHECK_HOMEPAGE && scoresheet_is_open(sheet, CHECK_AUTH))
        questions->auth_methods = sheet->unseen_methods;
    return has_loaded(response) &&
           (questions->wants_price || questions->capabilities || questions->auth_methods);
}

static void judge_capabilities(Scoresheet *sheet, const PageFacts *page)
{
    const json_t *missing = page->missing_capabilities;
    g_autofree char *names = quoted_names(missing);
    if (json_array_size(missing) == 0)
        decide(sheet, CHECK_CAPABILITIES, RESULT_PASS,
               N_("[capabilities_found] The homepage has words for each declared capability."));
    else if (page->is_script_shell)
        decide(sheet, CHECK_CAPABILITIES, RESULT_FAIL, N_("[shell_lacks] %p Not found: %s."),
               only_a_shell(N_("homepage")), names);
    else if (page->is_binary)
        decide(sheet, CHECK_CAPABILITIES, RESULT_FAIL,
               N_("[homepage_not_text] The homepage is not a page of text, so it supports no "
                  "capability."));
    else
        decide(sheet, CHECK_CAPABILITIES, RESULT_FAIL,
               N_("[capabilities_missing] The homepage does not mention %s. Describe each "
                  "capability there, or drop it."),
               names);
}

/* `wording` is NULL for OAuth metadata. */
static void look_for_methods(Scoresheet *sheet, Wording *wording, const char *place)
{
    for (size_t i = json_array_size(sheet->unseen_methods); i-- > 0;) {
        const char *method = json_string_value(json_array_get(sheet->unseen_methods, i));
        if (wording ? auth_method_is_named(wording, method) : auth_method_uses_oauth(method)) {
            json_array_remove(sheet->unseen_methods, i);
            sheet->auth_sign = place;
        }
    }
}

static void take_homepage_facts(Scoresheet *sheet, const PageFacts *page)
{
    sheet->homepage_is_shell = page->is_script_shell;
    if (scoresheet_is_open(sheet, CHECK_CAPABILITIES))
        judge_capabilities(sheet, page);
    for (size_t i = json_array_size(sheet->unseen_methods); i-- > 0;) {
        if (json_list_has(page->named_methods,
                          json_string_value(json_array_get(sheet->unseen_methods, i)))) {
            json_array_remove(sheet->unseen_methods, i);
            sheet->auth_sign = "the homepage's text";
        }
    }
}

void judge_homepage(Scoresheet *sheet, const NetResponse *response, const PageFacts *page)
{
    sheet->homepage_answered = response->status != 0;
    if (has_loaded(response)) {
        decide(sheet, CHECK_HOMEPAGE, RESULT_PASS,
               N_("[homepage_answered] The homepage answered %d.%s"), response->status,
               size_note(response));
        if (page)
            take_homepage_facts(sheet, page);
        return;
    }
    fail_fetch(sheet, CHECK_HOMEPAGE, "homepage", response);
    if (sheet->homepage_answered && scoresheet_is_open(sheet, CHECK_CAPABILITIES))
        decide(
            sheet, CHECK_CAPABILITIES, RESULT_FAIL,
            N_("[homepage_not_loaded] The homepage did not load, so it supports no capability."));
    for (CheckId check = CHECK_HOMEPAGE + 1; !sheet->homepage_answered && check < CHECK_COUNT;
         check++)
        if (applies(sheet, check))
            decide(sheet, check, RESULT_SKIP,
                   N_("[not_run] Not run, since the homepage gave no response."));
}

void judge_pricing(Scoresheet *sheet, const NetResponse *response, const PageFacts *page)
{
    if (!has_loaded(response)) {
        fail_fetch(sheet, CHECK_PRICING, "pricing page", response);
        return;
    }
    if (page->price)
        decide(sheet, CHECK_PRICING, RESULT_PASS, N_("[price_found] The pricing page shows %s."),
               page->price);
    else if (page->is_script_shell)
        decide(sheet, CHECK_PRICING, RESULT_FAIL, N_("[pricing_is_shell] %p"),
               only_a_shell(N_("pricing page")));
    else if (page->is_binary)
        decide(sheet, CHECK_PRICING, RESULT_FAIL,
               N_("[pricing_not_text] The pricing URL is not a page of text. Link to a page that "
                  "shows the prices."));
    else
        decide(sheet, CHECK_PRICING, RESULT_FAIL,
               N_("[no_price] The pricing page's visible text has no currency figure, such as $20 "
                  "or 20 €.%s "
                  "Show a price there, or drop the pricing URL."),
               size_note(response));
}

/* Only the headers that speak of credentials: a cookie named "oauth_state" shows nothing. */
static void look_in_headers(Scoresheet *sheet, const NetResponse *response)
{
    static const char *const prefixes[] = {"www-authenticate:",
                                           "access-control-allow-headers:",
                                           "access-control-expose-headers:",
                                           "vary:",
                                           "link:",
                                           "x-"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < response->headers->len; i++)
        for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++)
            if (g_str_has_prefix(response->headers->pdata[i], prefixes[p]))
                g_string_append_c(g_string_append(text, response->headers->pdata[i]), '\n');
    g_autoptr(Wording) wording = wording_new(text->str);
    look_for_methods(sheet, wording, "the endpoint's headers");
    /* An OAuth resource names only its token's type when it challenges. */
    if (net_response_header(response, "www-authenticate") && wording_has_phrase(wording, "bearer"))
        look_for_methods(sheet, NULL, "the endpoint's headers");
}

void judge_endpoint(Scoresheet *sheet, const NetResponse *response)
{
    int status = response->status;
    gboolean is_open = scoresheet_is_open(sheet, CHECK_ENDPOINT);
    if (is_open && response->failure == NET_OK && status < 500)
        decide(sheet, CHECK_ENDPOINT, RESULT_PASS,
               N_("[endpoint_answered] The endpoint answered %d without credentials."), status);
    else if (is_open)
        fail_fetch(sheet, CHECK_ENDPOINT, "endpoint", response);

    if (!scoresheet_is_open(sheet, CHECK_AUTH))
        return;
    if (status == 401 || status == 403)
        decide(sheet, CHECK_AUTH, RESULT_PASS,
               N_("[auth_enforced] The endpoint answered %d, so it enforces authentication."),
               status);
    else if (json_array_size(sheet->unseen_methods) > 0)
        look_in_headers(sheet, response);
}

gboolean scoresheet_wants_oauth_metadata(const Scoresheet *sheet)
{
    for (size_t i = 0; i < json_array_size(sheet->unseen_methods); i++)
        if (auth_method_uses_oauth(json_string_value(json_array_get(sheet->unseen_methods, i))))
            return scoresheet_is_open(sheet, CHECK_AUTH);
    return FALSE;
}

void judge_oauth_metadata(Scoresheet *sheet, const NetResponse *response)
{
    /* Many sites answer 200 to every path, so the document must be one of the three kinds. */
    static const char *const members[] = {"authorization_servers", "authorization_endpoint",
                                          "token_endpoint", "issuer", "bearer_methods_supported"};
    g_autoptr(json_t) metadata =
        net_response_is_success(response)
            ? json_parse(response->body->str, (gssize)response->body->len, NULL)
            : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (member_get(metadata, members[i]))
            look_for_methods(sheet, NULL, "its OAuth metadata");
}

static void conclude_auth(Scoresheet *sheet)
{
    g_autofree char *names = quoted_names(sheet->unseen_methods);
    if (json_array_size(sheet->unseen_methods) == 0)
        decide(sheet, CHECK_AUTH, RESULT_PASS,
               N_("[auth_shown] The declared authentication shows in %s."), sheet->auth_sign);
    else
        decide(sheet, CHECK_AUTH, RESULT_FAIL,
               N_("[auth_not_shown] There is no sign of %s. Have %s endpoint answer 401 without "
                  "credentials, or name "
                  "the method on the homepage.%s%p"),
               names, member_text(sheet->claims, "endpoint") ? "the" : "a declared",
               sheet->homepage_is_shell ? " " : "",
               sheet->homepage_is_shell ? only_a_shell(N_("homepage")) : NULL);
}

json_t *scoresheet_close(Scoresheet *sheet, json_t *abort_reason)
{
    CheckResult results[CHECK_COUNT];
    json_t *checks = json_array();
    for (CheckId check = 0; check < CHECK_COUNT; check++) {
        const JudgedCheck *judgement = &sheet->checks[check];
        if (abort_reason && applies(sheet, check))
            decide(sheet, check, RESULT_SKIP, N_("[not_counted] Not counted. %p"),
                   json_incref(abort_reason));
        if (check == CHECK_AUTH && scoresheet_is_open(sheet, check))
            conclude_auth(sheet);
        results[check] = judgement->result;
        json_t *item = json_pack("{ss ss}", "id", battery_checks[check].id, "result",
                                 check_result_names[judgement->result]);
        member_set_message(item, "reason", json_incref(judgement->reason));
        member_set(item, "trail", json_incref(judgement->trail));
        json_array_append_new(checks, item);
    }
    RunOutcome outcome =
        abort_reason ? RUN_ABORTED : run_outcome_of(sheet->homepage_answered, results);
    json_t *run =
        json_pack("{ss ss}", "version", BATTERY_VERSION, "outcome", run_outcome_names[outcome]);
    member_set_message(run, "reason",
                       abort_reason ? json_incref(abort_reason)
                                    : run_outcome_reason(outcome, results));
    member_set_text(run, "claims_digest", checked_claims_digest(sheet->claims).hex);
    member_set(run, "checks", checks);
    return run;
}
