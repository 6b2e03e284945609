/* Single values: URLs, addresses, repositories, packages, dates, numbers and names. */
#include "target.h"

#include "base/language.h"
#include "base/text.h"
#include "base/word_diff.h"
#include "formats/sources/cvss.h"
#include "formats/sources/github.h"
#include "formats/sources/osv.h"
#include "formats/sources/values.h"
#include "formats/typed_date.h"
#include "net/target.h"
#include "record/claims.h"
#include "record/package.h"
#include "record/repo.h"
#include "rules/policy/target.h"
#include "rules/reviews/marker.h"
#include "rules/skills/mention.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/lookalike.h"
#include "rules/submissions/similar_names.h"

#include <math.h>

static void read_addresses(const char *text)
{
    g_autoptr(Target) base = target_parse("https://example.com/a/b", NULL, NULL);
    g_autoptr(Target) target = target_parse(text, base, NULL);
    g_assert_true(!target ||
                  g_str_has_prefix(target->url, target->is_tls ? "https://" : "http://"));

    AddressRange range;
    if (address_range_parse(text, &range))
        g_assert_true(address_range_holds(&range, &range.first));

    g_autofree char *repo = repo_parse(text, NULL);
    check_text(repo ? repo_url(repo) : NULL);
    g_autofree char *domain = domain_parse(text, NULL);
    check_text(domain ? domain_site(domain) : NULL);
    check_text(domain_of_url(text));
    check_text(mention_source_of(text));
    check_json(value_host(text));
    g_autoptr(LookupTarget) lookup G_GNUC_UNUSED = lookup_target_parse(text, NULL);
}

static void read_numbers(const char *text)
{
    Instant instant;
    if (instant_parse(text, &instant))
        instant_date(instant);
    if (typed_date(text, typed_date_order_shown(text), &instant) == READING_SURE)
        instant_rfc3339(instant);
    gint64 count;
    if (typed_count(text, typed_decimal_mark_shown(text, TRUE), &count) == READING_SURE)
        g_assert_cmpint(count, >=, 0);
    double number;
    if (typed_decimal(text, &number) == READING_SURE)
        g_assert_true(isfinite(number));
    g_assert_cmpfloat(cvss_base_score(text), <=, 10);
    g_autoptr(json_t) commits = json_pack("[{}]");
    g_assert_cmpint(github_rest_commit_count(commits, text), >=, -1);
}

static void read_names(const char *text)
{
    check_text(text_slug(text));
    check_text(text_fold(text));
    check_text(text_shorten(text, 5));
    check_text(name_skeleton(text));
    check_json(languages_fitting(text));
    language_tag(text);
    marker_find(text, "MARKER-1234-ABCD");
    for (int ecosystem = PACKAGE_NPM; ecosystem <= PACKAGE_IMAGE; ecosystem++) {
        g_autoptr(Package) package = package_parse((PackageEcosystem)ecosystem, text);
        check_text(package ? package_purl(package) : NULL);
    }
    g_autoptr(json_t) given = json_text(text);
    for (const ClaimField *field = claim_fields; field->name; field++)
        check_json(claim_normalise(field, given, NULL));
}

static void compare_halves(const FuzzInput *input)
{
    size_t half = input->length / 2;
    g_autofree char *before = g_strndup(input->bytes, half);
    g_autofree char *after = g_strndup(input->bytes + half, input->length - half);
    g_autoptr(GArray) spans = word_diff(before, after);
    g_assert_cmpint(spans->len == 0, ==, g_str_equal(before, after));
    check_text(word_diff_text(spans));
    g_strfreev(word_diff_lines(spans));
}

static void run(const FuzzInput *input)
{
    g_autofree char *raw = g_strndup(input->bytes, input->length);
    check_text(text_printable(raw));
    compare_halves(input);

    g_auto(GStrv) lines = g_strsplit(input->text, "\n", 32);
    for (char **line = lines; *line; line++) {
        read_addresses(*line);
        read_numbers(*line);
        read_names(*line);
    }
}

const FuzzTarget value_target = {"value", run};
