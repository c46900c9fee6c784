// What a visitor downloads. It fails if that is over the limit.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const LIMIT_BYTES = 1_500_000;
const PACKAGE = "crates/tonica-wasm/dist";

const packageFiles = readdirSync(PACKAGE, { recursive: true, encoding: "utf8" }).filter((name) =>
  /\.(js|wasm)$/.test(name),
);
const downloads = {
  "The package's WebAssembly and JavaScript": packageFiles.map((name) => `${PACKAGE}/${name}`),
  "The page, with all of that inside": ["examples/web/dist/index.html"],
};

console.log("| Size, kB | Plain | Gzipped |\n|---|--:|--:|");
for (const [name, paths] of Object.entries(downloads)) {
  const files = paths.map((path) => readFileSync(path));
  const plain = files.reduce((sum, file) => sum + file.length, 0);
  const gzipped = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(`| ${name} | ${Math.round(plain / 1000)} | ${Math.round(gzipped / 1000)} |`);
  if (gzipped > LIMIT_BYTES) {
    console.error(`That is over the limit of ${LIMIT_BYTES / 1000} kB`);
    process.exitCode = 1;
  }
}
