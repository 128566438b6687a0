// Bundles the editor and the cipher into the folder that is named, with the licence of each package that went into them.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const folder = process.argv[2];
const { metafile } = await build({
  entryPoints: ["editor.js", "cipher.js"],
  outdir: folder,
  banner: { js: "// Built by `make editor`, from CodeMirror 6 or noble-ciphers. The licences are in editor-licences.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2020",
  metafile: true,
});
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().map((path) => {
  const { name, version } = JSON.parse(readFileSync(`${path}/package.json`));
  return `== ${name} ${version}\n\n${readFileSync(`${path}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${folder}/editor-licences.txt`, licences.join("\n"));
