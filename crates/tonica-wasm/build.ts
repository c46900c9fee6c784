// Builds the npm package into dist/.

import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const GENERATED = "js/generated";

function run(command: string, ...args: string[]): string {
  return execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

function compileRust(): string {
  if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
    run("rustup", "target", "add", TARGET);
  }
  run("cargo", "build", "--locked", "--lib", "--target", TARGET, "--profile", "wasm");
  const metadata = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version", "1"));
  return join(metadata.target_directory, TARGET, "wasm", "tonica_wasm.wasm");
}

function generateBindings(wasm: string): void {
  rmSync(GENERATED, { recursive: true, force: true });
  // The generator runs for a second or two, so optimising it would cost more than it saves.
  const unoptimised = ["--config", "profile.dev.opt-level=0"];
  run("cargo", "run", "--locked", "--features", "bindgen", ...unoptimised, "--", wasm, GENERATED);

  // The script holds one instance. Inside a function it gives a new one for each call, which js/engine.ts needs.
  const script = readFileSync(`${GENERATED}/bindings.js`, "utf8");
  writeFileSync(`${GENERATED}/bindings.js`, `export function newBindings() {\n${script}\nreturn wasm_bindgen;\n}\n`);
  appendFileSync(
    `${GENERATED}/bindings.d.ts`,
    `export type { wasm_bindgen };
export function newBindings(): typeof wasm_bindgen & { initSync(source: { module: WebAssembly.Module }): unknown };\n`,
  );
}

function compileTypeScript(): void {
  rmSync("dist", { recursive: true, force: true });
  const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
  execFileSync(process.execPath, [join(typescript, "bin", "tsc")], { stdio: "inherit" });
  mkdirSync("dist/generated");
  for (const name of ["bindings.js", "bindings.d.ts"]) {
    copyFileSync(`${GENERATED}/${name}`, `dist/generated/${name}`);
  }
  copyFileSync(`${GENERATED}/bindings_bg.wasm`, "dist/tonica.wasm");
  // npm leaves out links.
  copyFileSync("LICENSE", "dist/LICENSE");
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
generateBindings(compileRust());
compileTypeScript();
