import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    // These are joined into one script before they run, so they share their top-level names.
    files: ["runtime/**/*.js", "cli/**/*.js", "tests/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" },
  },
];
