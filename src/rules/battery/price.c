#include "rules/battery/price.h"

#include "base/text.h"

#include <string.h>

#define LONGEST_WORD 24
#define LONGEST_FIGURE 40

/* Each list is searched for " WORD ". */

static const char codes[] =
    " USD EUR GBP JPY CNY CNH RMB TWD NTD HKD SGD KRW INR AUD NZD CHF SEK NOK DKK ISK PLN CZK HUF"
    " BGN RSD RUB UAH KZT ILS NIS AED SAR QAR KWD BHD EGP ZAR NGN KES GHS BRL MXN ARS CLP UYU THB"
    " VND IDR MYR PKR BDT LKR NPR RM Fr USDC USDT BTC ETH ";

/* Also words, or names of other things: "TRY 3 agents", "PHP 8", "CAD 2024", "R2". */
static const char doubtful_codes[] = " CAD TRY PHP RON COP PEN MAD GEL TL Ft R ";

/* These and the next are in lower case, and match in any. */
static const char names_before[] = " usd eur gbp jpy chf inr rmb rs rp kr ntd ";

static const char names_after[] =
    " usd eur gbp jpy chf inr rmb cny dollar dollars dólar dólares euro euros cent cents pound"
    " pounds pence yen yuan rupee rupees rupiah ringgit baht peso pesos reais franc francs franken"
    " kr kronor kroner zł zl kč lei руб рублей рубля грн лв đ đồng ";

/* Scripts without spaces have no word to look up, so these are matched as they stand. */
static const char *const unspaced_before[] = {"人民币", "人民幣", "新台幣", "新臺幣", "台幣",
                                              "港幣",   "港币",   "美金",   NULL};
static const char *const unspaced_after[] = {
    "元",     "円",   "圓",   "원",   "美元",   "美金",   "日元", "日圓",   "港元",
    "港幣",   "港币", "欧元", "歐元", "英镑",   "英鎊",   "台幣", "新台幣", "人民币",
    "人民幣", "块钱", "塊錢", "ドル", "米ドル", "ユーロ", "달러", "บาท",    NULL};
static const char *const multipliers[] = {"万", "萬", "千", "百", "億", "亿", "만", "천", NULL};
static const char *const not_money[] = {"元素",   "元件",   "元旦", "元组", "元組",
                                        "元数据", "元數據", "円形", "원칙", NULL};

/* What may follow "20 $". Any other word makes the sign a shell's prompt. */
static const char periods[] =
    " per par pro por a an each al monthly yearly month year mo us usd ca ";

typedef struct {
    const char *start, *end;
} Range;

static gboolean is_listed(const char *list, Range word)
{
    size_t length = (size_t)(word.end - word.start);
    if (length == 0 || length > LONGEST_WORD)
        return FALSE;
    char key[LONGEST_WORD + 3] = " ";
    memcpy(key + 1, word.start, length);
    key[length + 1] = ' ';
    return strstr(list, key) != NULL;
}

static gboolean is_listed_in_any_case(const char *list, Range word)
{
    if (word.end - word.start < 2 || word.end - word.start > LONGEST_WORD)
        return FALSE;
    g_autofree char *lower = g_utf8_strdown(word.start, word.end - word.start);
    return is_listed(list, (Range){lower, lower + strlen(lower)});
}

/* The length of the one of `options` that `text` starts with, or 0. */
static size_t prefix_among(const char *text, const char *const *options)
{
    for (; (guchar)*text >= 0x80 && *options; options++)
        if (g_str_has_prefix(text, *options))
            return strlen(*options);
    return 0;
}

static gboolean is_letter(gunichar character)
{
    return g_unichar_isalpha(character) && !text_is_unspaced(character);
}

static gboolean is_sign(gunichar character)
{
    return g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL;
}

static gboolean is_digit(const char *at)
{
    return (guchar)*at < 0x80 ? g_ascii_isdigit(*at) : g_unichar_isdigit(g_utf8_get_char(at));
}

/* 0 at the start of the text. */
static gunichar character_before(const char *text, const char *at)
{
    return at > text ? g_utf8_get_char(g_utf8_prev_char(at)) : 0;
}

static Range word_from(const char *start)
{
    const char *end = start;
    while (is_letter(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    return (Range){start, end};
}

static Range word_until(const char *text, const char *end)
{
    const char *start = end;
    while (is_letter(character_before(text, start)))
        start = g_utf8_prev_char(start);
    return (Range){start, end};
}

static const char *skip_spaces(const char *at)
{
    while (g_unichar_isspace(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

static gboolean breaks_line(const char *start, const char *end)
{
    return memchr(start, '\n', (size_t)(end - start)) != NULL;
}

static Range number_from(const char *start)
{
    const char *end = start;
    while (is_digit(end) || (*end && strchr(".,'", *end) && is_digit(end + 1)))
        end = g_utf8_next_char(end);
    return (Range){start, end};
}

/* Two decimals, or a sum too large for a count or a version and unlike a year. */
static gboolean looks_like_money(Range number)
{
    ptrdiff_t length = number.end - number.start;
    gboolean is_year = length == 4 && g_str_has_prefix(number.start, "20");
    gboolean is_version = length > 1 && number.end[-2] == '.';
    return length >= 3 && !is_year && !is_version;
}

static gboolean is_code(Range word, Range number)
{
    return is_listed(codes, word) || (is_listed(doubtful_codes, word) && looks_like_money(number));
}

/* Where the currency that stands before `number` starts, or NULL. */
static const char *currency_before(const char *text, Range number)
{
    const char *end = number.start;
    if (character_before(text, end) == '.') /* "$.99", "Rs. 500" */
        end--;
    while (g_unichar_isspace(character_before(text, end)))
        end = g_utf8_prev_char(end);

    if (is_sign(character_before(text, end))) {
        const char *sign = g_utf8_prev_char(end);
        Range country = word_until(text, sign); /* "NT$", "US$" */
        return country.end - country.start <= 3 ? country.start : sign;
    }
    gboolean is_unspaced = text_is_unspaced(character_before(text, end));
    for (const char *const *name = unspaced_before; is_unspaced && *name; name++)
        if ((size_t)(end - text) >= strlen(*name) && g_str_has_prefix(end - strlen(*name), *name))
            return end - strlen(*name);

    Range word = word_until(text, character_before(text, end) == '.' ? end - 1 : end);
    if (word.start > text && g_ascii_isdigit(word.start[-1]))
        return NULL;
    gboolean starts_line = word.start == text || word.start[-1] == '\n';
    if (breaks_line(end, number.start) && !starts_line)
        return NULL;
    gboolean is_abbreviation = word.end - word.start == 2;
    if (word.end < end && !is_abbreviation) /* a sentence ended there */
        return NULL;
    return is_code(word, number) || is_listed_in_any_case(names_before, word) ? word.start : NULL;
}

static gboolean is_shell_dollar(const char *sign, Range number)
{
    if (*sign != '$')
        return FALSE;
    const char *next = skip_spaces(sign + 1);
    Range word = word_from(next);
    if (next == sign + 1 && *next && strchr("({_", *next))
        return TRUE;
    if (word.end == word.start || breaks_line(sign, next) || is_listed_in_any_case(periods, word))
        return FALSE;
    return next == sign + 1 || (sign > number.end && g_ascii_islower(*next));
}

/* Where the currency that stands after `number` ends, or NULL. */
static const char *currency_after(const char *text, Range number)
{
    const char *start = number.end;
    if (g_str_has_prefix(start, ",-") || g_str_has_prefix(start, ".-")) /* "49,- €" */
        start += 2;
    else if (g_ascii_tolower(*start) == 'k' && word_from(start).end == start + 1)
        start++;
    start = skip_spaces(start);
    start = skip_spaces(start + prefix_among(start, multipliers));

    Range word = word_from(start);
    if (g_str_has_prefix(start, "US "))
        word = word_from(start + 3);
    /* Letters and digits run together are a hash or a key, as in "D17BDT". */
    gboolean is_in_token =
        word.start == number.end &&
        (is_letter(character_before(text, number.start)) || g_ascii_isdigit(*word.end));
    const char *end = NULL;
    if (word.end - word.start <= 2 && is_sign(g_utf8_get_char(word.end)))
        end = is_shell_dollar(word.end, number) ? NULL : g_utf8_next_char(word.end);
    else if (prefix_among(start, unspaced_after) && !prefix_among(start, not_money))
        end = start + prefix_among(start, unspaced_after);
    else if (!is_in_token && (is_code(word, number) || is_listed_in_any_case(names_after, word)))
        end = word.end;

    /* On a line of its own, a currency belongs to the number above only if little follows it. */
    gboolean ends_line = end && (!*end || *end == '\n' || *skip_spaces(end) == '/');
    return breaks_line(number.end, start) && !ends_line ? NULL : end;
}

static char *figure_text(const char *start, const char *end)
{
    g_autofree char *figure = g_strndup(start, (gsize)(end - start));
    return text_shorten(g_strdelimit(figure, "\n", ' '), LONGEST_FIGURE);
}

char *price_find(const char *text)
{
    for (const char *at = text; *at;) {
        if (!is_digit(at)) {
            at = g_utf8_next_char(at);
            continue;
        }
        Range number = number_from(at);
        const char *start = currency_before(text, number);
        if (start)
            return figure_text(start, number.end);
        const char *end = currency_after(text, number);
        if (end)
            return figure_text(number.start, end);
        at = number.end;
    }
    return NULL;
}
