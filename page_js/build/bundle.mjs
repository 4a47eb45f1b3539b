// Bundles src/ into arc_page_js/bundle.js. With --check it only compares the two.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync, transformSync } from "esbuild";

const BUNDLE = "arc_page_js/bundle.js";
const WORDS = "arc_page_js/secret_words.json";

process.chdir(`${import.meta.dirname}/..`);

/** tests/server/test_page_script.py works this out too, so that it needs no Node. */
function hashOfSources() {
  const paths = ["build", "src"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const hash = createHash("sha256");
  for (const path of [...paths.filter((path) => /\.m?js$/.test(path)), WORDS].sort()) {
    hash.update(`${path}\n`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** Apple Events carry the bundle, and esbuild leaves regular expressions unescaped. */
const toAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, 0)}`);

const { outputFiles } = buildSync({
  absWorkingDir: process.cwd(),
  entryPoints: ["src/main.js"],
  bundle: true,
  minifySyntax: true,
  format: "esm",
  tsconfigRaw: {},
  write: false,
  // By default, `dom.misspelt` would be a warning, and undefined in the page.
  logOverride: { "import-is-undefined": "error" },
});
// The module becomes a function that returns what main.js exports.
const body = outputFiles[0].text.replace(/^export \{\s*(\w+) as default\s*\};\s*$/m, "return $1;");
const { code } = transformSync(`function install() {${body}}`, { minify: true });
const strict = toAscii(code.trim()).replace("function install(){", 'function(){"use strict";');
const built = `// Built by \`nox -s bundle\` from sources with the SHA-256 ${hashOfSources()}
(${strict})
`;

if (!process.argv.includes("--check")) {
  writeFileSync(BUNDLE, built);
} else if (readFileSync(BUNDLE, "utf8") !== built) {
  console.error(`page_js/${BUNDLE} is stale. Run \`nox -s bundle\`.`);
  process.exitCode = 1;
}
