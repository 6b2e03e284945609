#include "scanning.h"

#include "target.h"

const Scanner *shared_scanner(void)
{
    static const Scanner *scanner;
    if (!scanner) {
        g_autoptr(Settings) settings = settings_new();
        scanner = scanner_new(settings, FUZZ_NOW, NULL);
    }
    return scanner;
}

const Scanner *shared_scanner_without_sieve(void)
{
    static const Scanner *scanner;
    if (!scanner) {
        g_autoptr(json_t) recipe = json_deep_copy(scanner_recipe(shared_scanner()));
        member_set_text(recipe, "engine", "pcre2");
        scanner = scanner_from_recipe(recipe, NULL);
    }
    return scanner;
}
