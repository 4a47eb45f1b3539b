import js from "@eslint/js";
import globals from "globals";

const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

/** The folders of page_js/src. Each may import from those before it, and the data files. */
const LAYERS = ["dom", "refs", "read", "act"];
const layerRules = LAYERS.map((folder, place) => {
  const below = LAYERS.slice(0, place).map((name) => `../${name}/`);
  const allowed = ["./", ...below, "../../arc_page_js/"];
  const regex = `^(?!${allowed.map((path) => path.replaceAll(".", "\\.")).join("|")})`;
  const message = `${folder}/ may import only from ${allowed.join(", ")}`;
  return {
    files: [`page_js/src/${folder}/**/*.js`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
});

export default [
  { ignores: ["**/.venv/", "**/.nox/", "**/node_modules/", "dist/"] },
  { ignores: ["page_js/arc_page_js/bundle.js"] },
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
    files: ["page_js/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      // A hidden tab has no frames and clamps timers to a second, so the server does the waiting.
      "no-restricted-globals": ["error", "setTimeout", "setInterval", "requestAnimationFrame"],
    },
  },
  ...layerRules,
  { files: ["page_js/build/*.mjs"], languageOptions: { globals: globals.node } },
  {
    // JXA
    files: ["packages/server/**/jxa/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: readonly("lib", "$", "Application", "ObjC", "Ref", "delay", "console"),
    },
  },
  {
    files: ["packages/server/**/{placeholder,in_page}/*.js"],
    languageOptions: { globals: globals.browser },
  },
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
