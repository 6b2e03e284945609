import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/", "**/node_modules/", "**/site-packages/", "tests/fuzz/inputs/"] },
  js.configs.recommended,
  { files: ["resources/**/*.js"], languageOptions: { globals: globals.browser } },
  { ignores: ["resources/"], languageOptions: { globals: globals.node } },
];
