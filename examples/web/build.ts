// Builds dist/index.html: one file with everything in it, so that it opens from a disk without a server.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

function bundle(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [here(entry)],
    bundle: true,
    minify: true,
    write: false,
    // Browsers refuse module workers in a page from a disk.
    format: "iife",
    target: ["chrome111", "firefox114", "safari16.4"],
    // The package's own way to find its WebAssembly is not used.
    define: { "import.meta.url": '""', ...define },
  });
  return outputFiles.map((file) => file.text).join("");
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const style = bundle("src/style.css");
const script = bundle("src/main.ts", {
  WORKER_SCRIPT: JSON.stringify(bundle("src/worker.ts")),
  WORKLET_SCRIPT: JSON.stringify(bundle("src/worklet.ts")),
});
const wasm = readFileSync(createRequire(import.meta.url).resolve("tonica/tonica.wasm"));

// No address on any network is allowed, so the browser itself keeps the music on the device.
const policy = [
  "default-src 'none'",
  `script-src ${hashSource(script)} 'wasm-unsafe-eval' data:`,
  `style-src ${hashSource(style)}`,
  "worker-src blob:",
  "media-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const parts: Record<string, string> = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  style: `<style>${style}</style>`,
  wasm: `<script id="wasm" type="application/gzip">${gzipSync(wasm, { level: 9 }).toString("base64")}</script>`,
  script: `<script>${script}</script>`,
};
const template = readFileSync(here("src/page.html"), "utf8");
const page = template.replace(/<!-- build: (\w+) -->/g, (comment, name: string) => parts[name] ?? comment);
mkdirSync(here("dist"), { recursive: true });
writeFileSync(here("dist/index.html"), page);
console.log(`Open ${here("dist/index.html")}`);
