// The package as users get it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Detector } from "tonica";
import { folderWith, PIECE, ROOT } from "./common.js";

test("the manual's example type-checks and runs against the packed package", () => {
  const [, example] = readFileSync(join(ROOT, "docs/browser.md"), "utf8").match(/```js\n(.*?)```/s);
  const folder = folderWith({ "package.json": "{}", "example.mjs": example, "piece.ogg": readFileSync(PIECE) });
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" }).trim();
  const tarball = run("npm", "pack", "--silent", join(ROOT, "crates/tonica-wasm"));
  run("npm", "install", "--offline", "--silent", `./${tarball}`);

  assert.match(run("node", "example.mjs"), /^A minor \(8A\)\nA minor from 0 s\nE minor from \d+ s$/);
  const nodeTypes = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  run(
    join(ROOT, "node_modules/.bin/tsc"),
    "--strict",
    "--checkJs",
    "--noEmit",
    "--module",
    "nodenext",
    ...nodeTypes,
    "example.mjs",
  );
});

test("a detector before init says what to do", () => {
  assert.throws(() => new Detector(), { name: "TonicaError", message: /await init\(\)/ });
});
