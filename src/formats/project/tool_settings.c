#include "formats/project/tool_settings.h"

#include "formats/project/words.h"

static const struct {
    const char *programs, *files;
} tools[] = {
    {"eslint eslint_d", "eslint.config.* .eslintrc* package.json#eslintConfig"},
    {"prettier", "prettier.config.* .prettierrc* package.json#prettier"},
    {"stylelint", "stylelint.config.* .stylelintrc* package.json#stylelint"},
    {"oxlint", "oxlint.config.* .oxlintrc.json"},
    {"commitlint", "commitlint.config.* .commitlintrc* package.json#commitlint"},
    {"lint-staged", "lint-staged.config.* .lintstagedrc* package.json#lint-staged"},
    {"markdownlint markdownlint-cli2", ".markdownlint*.*js .markdownlint-cli2.*"},
    {"jest", "jest.config.* babel.config.* .babelrc* package.json#jest"},
    {"vitest vite vite-node", "vitest.config.* vitest.workspace.* vite.config.*"},
    {"mocha", ".mocharc.* package.json#mocha"},
    {"playwright", "playwright.config.*"},
    {"webpack", "webpack.config.*"},
    {"rollup", "rollup.config.*"},
    {"next", "next.config.*"},
    {"pytest", "conftest.py pytest.ini pyproject.toml#tool.pytest"},
    {"mypy", "mypy.ini .mypy.ini setup.cfg pyproject.toml#tool.mypy.plugins"},
    {"pylint", "pylintrc .pylintrc setup.cfg pyproject.toml#tool.pylint"},
    {"flake8", ".flake8 setup.cfg tox.ini"},
    {"cargo", "build.rs .cargo/config* Cargo.toml#workspace.dependencies Cargo.toml#patch"},
    {"rubocop", ".rubocop .rubocop*.yml Gemfile"},
    {"tox", "tox.ini"},
    {"direnv", ".envrc"},
    {"mise", "mise.toml .mise.toml"},
    {"pnpm", ".pnpmfile.*js"},
    {"yarn", "=releases/yarn*js =plugins/plugin*js =@yarnpkg/plugin*js"},
};

const char *tool_settings_of(const char *program)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (word_is_in(program, tools[i].programs))
            return tools[i].files;
    return NULL;
}
