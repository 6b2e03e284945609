import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/", "**/node_modules/"] },
  js.configs.recommended,
  { files: ["resources/**/*.js"], languageOptions: { globals: globals.browser } },
  { ignores: ["resources/"], languageOptions: { globals: globals.node } },
];
