import js from "@eslint/js";
import globals from "globals";

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["**/.venv/", "**/.nox/", "**/node_modules/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "max-len": ["error", { code: 100 }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    // The files are joined into one function that receives `lib`.
    files: ["page_js/**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, ...readonly("lib") } },
    rules: {
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      // A hidden tab has no frames and clamps timers to a second, so the server does the waiting.
      "no-restricted-globals": ["error", "setTimeout", "setInterval", "requestAnimationFrame"],
    },
  },
  {
    // JXA
    files: ["packages/server/**/jxa/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: readonly("lib", "$", "Application", "ObjC", "Ref", "delay", "console"),
    },
  },
  { files: ["packages/server/**/placeholder/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["packages/simulator/**/*.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["packages/extension/**/*.js"],
    languageOptions: {
      globals: { ...globals.browser, ...globals.serviceworker, ...readonly("chrome") },
    },
  },
  {
    files: ["tests/**/*.{js,mjs,jsx}", "benchmarks/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
];
