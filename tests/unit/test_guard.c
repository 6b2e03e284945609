/* The guard, URL reading and local names are pure: nothing here opens a socket. */
#include "net/guard.h"
#include "net/local_names.h"
#include "net/target.h"
#include "settings/settings.h"
#include "support/expect.h"

static const char *const nothing[] = {NULL};

static void expect_verdicts(const Guard *guard, const char *addresses, GuardVerdict expected)
{
    g_auto(GStrv) texts = g_strsplit(addresses, " ", -1);
    for (char **text = texts; *text; text++) {
        Address address;
        g_assert_true(address_parse(*text, &address));
        if (guard_judge(guard, &address) != expected)
            g_error("%s should have had verdict %d", *text, expected);
    }
}

static void reserved_addresses_are_refused(void)
{
    g_autoptr(Guard) guard = guard_new(nothing, FALSE);
    expect_verdicts(guard,
                    "0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 "
                    "169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.1 192.0.2.1 192.31.196.1 "
                    "192.52.193.1 192.88.99.1 192.168.1.1 192.175.48.1 198.18.0.0 198.19.255.255 "
                    "198.51.100.1 203.0.113.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255 "
                    ":: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:8.8.8.8 64:ff9b::a00:1 "
                    "64:ff9b:1::1 100::1 2001::1 2001:1ff::1 2001:db8::1 2002:7f00:1::1 "
                    "2620:4f:8000::1 3fff::1 5f00::1 fc00::1 fdff::1 fe80::1 fec0::1 ff02::1",
                    GUARD_RESERVED);
}

static void their_public_neighbours_are_open(void)
{
    g_autoptr(Guard) guard = guard_new(nothing, FALSE);
    expect_verdicts(guard,
                    "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 "
                    "128.0.0.0 172.15.255.255 172.32.0.0 192.169.0.0 198.17.255.255 198.20.0.0 "
                    "223.255.255.255 2001:200::1 2003::1 2606:4700::1",
                    GUARD_OPEN);
}

static void an_allowed_range_opens_only_itself(void)
{
    g_autoptr(Guard) guard =
        guard_new((const char *[]){"10.1.0.0/17", "127.0.0.2", "fd00::/8", NULL}, FALSE);
    expect_verdicts(guard, "10.1.0.0 10.1.127.255 127.0.0.2 fd12::1", GUARD_OPEN);
    expect_verdicts(guard, "10.1.128.0 10.0.255.255 127.0.0.1 fc00::1 ::ffff:10.1.0.1",
                    GUARD_RESERVED);
}

static void offline_only_allowed_ranges_are_open(void)
{
    g_autoptr(Guard) guard = guard_new((const char *[]){"127.0.0.0/8", NULL}, TRUE);
    expect_verdicts(guard, "127.9.9.9", GUARD_OPEN);
    expect_verdicts(guard, "11.0.0.1 2003::1", GUARD_OFFLINE);
    expect_verdicts(guard, "10.0.0.1", GUARD_RESERVED);
}

static void bad_settings_name_the_item(void)
{
    static const char *const cases[][3] = {
        {"net.allow", "10.0.0.0/8, 10.0.0.0/33", "'10.0.0.0/33'"},
        {"net.allow", "localhost", "'localhost'"},
        {"net.allow", "10.0.0.0/", "'10.0.0.0/'"},
        {"net.hosts", "a.test=b.test", "'a.test=b.test'"},
        {"net.dns_servers", "[::1]:53,dns.test", "'dns.test'"},
    };
    g_autoptr(Settings) settings = settings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        g_assert_false(settings_set(settings, cases[i][0], cases[i][1], &error));
        expect_error(&error, ERROR_INPUT, cases[i][2]);
    }
}

static void urls_are_normalised(void)
{
    static const char *const cases[][2] = {
        {"HTTP://Example.TEST/a/../b#part", "http://example.test/b"},
        {"https://bücher.test/ü x?q=%20", "https://xn--bcher-kva.test/%c3%bc%20x?q=%20"},
        {"http://0x7f.1/", "http://127.0.0.1/"},
        {"http://2130706433/", "http://127.0.0.1/"},
        {"http://[::1]:81", "http://[::1]:81/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Target) target = target_parse(cases[i][0], NULL, NULL);
        g_assert_cmpstr(target->url, ==, cases[i][1]);
    }
}

static void only_plain_web_urls_are_accepted(void)
{
    static const char *const cases[][2] = {
        {"ftp://a.test/", "neither http"},       {"http://user:word@a.test/", "credentials"},
        {"http://[fe80::1%25eth0]/", "host"},    {"a.test/page", "malformed"},
        {"http://a.test:99999/", "malformed"},   {"http://a..test/", "host"},
        {"http://a.test/\r\nX: y", "malformed"}, {"", "malformed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        g_assert_null(target_parse(cases[i][0], NULL, &error));
        expect_error(&error, ERROR_INPUT, cases[i][1]);
    }
}

static void local_names_need_no_dns(void)
{
    static const char *const cases[][2] = {
        {"a.b.localhost", "127.0.0.1"}, {"wiki.test.", "10.0.0.1"}, {"x.y.lab.test", "10.0.0.2"},
        {"alias", "10.0.0.3"},          {"lab.test", NULL},         {"comment", NULL},
    };
    g_autoptr(LocalNames) names =
        local_names_new((const char *[]){"Wiki.test = 10.0.0.1", "*.lab.test=10.0.0.2", NULL},
                        "# 10.0.0.9 comment\n\n10.0.0.3\twiki.test  alias # comment\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const GArray *found = local_names_find(names, cases[i][0]);
        ShortText first = found ? address_text(&g_array_index(found, Address, 0)) : (ShortText){""};
        g_assert_cmpstr(found ? first.text : NULL, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/guard/reserved-addresses-are-refused", reserved_addresses_are_refused);
    g_test_add_func("/guard/their-public-neighbours-are-open", their_public_neighbours_are_open);
    g_test_add_func("/guard/an-allowed-range-opens-only-itself",
                    an_allowed_range_opens_only_itself);
    g_test_add_func("/guard/offline-only-allowed-ranges-are-open",
                    offline_only_allowed_ranges_are_open);
    g_test_add_func("/guard/bad-settings-name-the-item", bad_settings_name_the_item);
    g_test_add_func("/guard/urls-are-normalised", urls_are_normalised);
    g_test_add_func("/guard/only-plain-web-urls-are-accepted", only_plain_web_urls_are_accepted);
    g_test_add_func("/guard/local-names-need-no-dns", local_names_need_no_dns);
    return g_test_run();
}
