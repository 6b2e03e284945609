#include "base/language.h"
#include "support/expect.h"

static void tags_are_read_as_people_write_them(void)
{
    const char *const cases[][2] = {
        {"zh_TW", "zh-Hant"},
        {"ZH-hant-HK", "zh-Hant"},
        {"繁體中文", "zh-Hant"},
        {"zh-CN", "zh-Hans"},
        {" en-US ", "en"},
        {"English", "en"},
        {"pt-BR", "pt"},
        {"tlh", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(language_tag(cases[i][0]), ==, cases[i][1]);
}

static void text_fits_only_its_own_language(void)
{
    const char *const cases[][2] = {
        {"Fills in PDF forms and checks the result.", "['en']"},
        {"Azure storage helper", "['en']"},
        {"這個技能會填寫 PDF 表單，並檢查結果。", "['zh-Hant', 'zh']"},
        {"这个技能会填写 PDF 表单，并检查结果。", "['zh-Hans', 'zh']"},
        {"管理 azure-kubernetes-service 的工具", "['zh-Hant', 'zh-Hans', 'zh']"},
        {"Fills in PDF forms and checks the result of each one 的", "['en']"},
        {"PDFのフォームに記入して、結果を確認します。", "['ja']"},
        {"PDF 양식을 작성하고 결과를 확인합니다.", "['ko']"},
        {"Remplit les formulaires et vérifie le résultat pour vous.", "['fr']"},
        {"Füllt die Formulare aus und prüft das Ergebnis.", "['de']"},
        {"Заполняет формы и проверяет, что это верно.", "['ru']"},
        {"12345 ... !!!", "[]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) tags = languages_fitting(cases[i][0]);
        expect_json(tags, cases[i][1]);
    }
}

static void a_title_may_be_a_name(void)
{
    g_assert_true(language_fits_title("zh-Hant", "GitHub Actions"));
    g_assert_true(language_fits_title("zh-Hant", "Azure Kubernetes Service 助手"));
    g_assert_true(language_fits_title("ja", "文書作成"));
    g_assert_false(language_fits_title("zh-Hant", "文档助手"));
    g_assert_false(
        language_fits_title("zh-Hant", "A guide to the writing of good commit messages"));
    g_assert_false(language_fits_title("en", "文件助手"));
    g_assert_false(language_fits_title("en", ""));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/language/tags", tags_are_read_as_people_write_them);
    g_test_add_func("/language/text-fits-its-own", text_fits_only_its_own_language);
    g_test_add_func("/language/title-may-be-a-name", a_title_may_be_a_name);
    return g_test_run();
}
