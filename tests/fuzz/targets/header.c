/* The headers of a request to the server. */
#include "target.h"

#include "web/language.h"
#include "web/serving/client_address.h"
#include "web/serving/etag.h"
#include "web/serving/gzip.h"

static void read_forwarded(const char *header)
{
    AddressRange range;
    Address proxy, stranger;
    g_assert_true(address_range_parse("10.0.0.0/8", &range) && address_parse("10.0.0.1", &proxy) &&
                  address_parse("192.0.2.1", &stranger));
    g_autoptr(GArray) proxies = g_array_new(FALSE, FALSE, sizeof range);
    g_array_append_val(proxies, range);

    Address client = proxies_find_client(proxies, proxy, header);
    g_assert_true(client.length == 4 || client.length == 16);
    client = proxies_find_client(proxies, stranger, header);
    g_assert_cmpint(address_compare(&client, &stranger, NULL), ==, 0);
}

static void run(const FuzzInput *input)
{
    g_autofree char *header = g_strndup(input->bytes, input->length);
    g_assert_cmpint(language_choose(header, header, header), <, LOCALE_COUNT);
    g_assert_true(!etag_is_named("\"abc\"", header) || strstr(header, "abc") ||
                  strchr(header, '*'));
    gzip_is_accepted(header);
    read_forwarded(header);
}

const FuzzTarget header_target = {"header", run};
