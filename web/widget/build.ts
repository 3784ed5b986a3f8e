// Builds the widgets' modules, and then /embed.js, a small script that loads them when they are needed.
import { gzipAsync } from "@gfx/zopfli";
import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build, type InlineConfig, type Plugin, type Rolldown } from "vite";
import { defineAlgorithm } from "vite-plugin-compression2";
import type { Texts } from "../ui/translate";
import { compressOnly } from "../vite.config";

const languages = Object.fromEntries(
  readdirSync("ui/languages").map((file) => [
    basename(file, ".json"),
    JSON.parse(readFileSync(`ui/languages/${file}`, "utf8")) as Texts,
  ]),
);

// The entry has these words for other things, or for a room or an upload, which load all the texts.
const notForReaders = /^(sending|held|rejected|failed|typing|host|sendsAfterUpload)$/;

let entryName = "";

/**
 * Writes each language as two files, named after the entry module. The first has the texts that the entry mentions,
 * which are all that a reader needs. English fills any gaps, so that nobody loads two languages.
 */
const texts: Plugin = {
  name: "texts",
  augmentChunkHash: () => JSON.stringify(languages),
  generateBundle(_, bundle) {
    const entry = Object.values(bundle).find(({ fileName }) => fileName.startsWith("assets/widgets-"));
    if (entry?.type !== "chunk") throw new Error("The widgets have no entry module.");
    entryName = entry.fileName;
    const mentioned = new Set(entry.code.match(/(?<=["`])\w+(?=["`])/g));
    const isFirst = (name: string) => mentioned.has(name) && !notForReaders.test(name);
    for (const [language, own] of Object.entries(languages)) {
      const all = Object.entries({ ...languages.en, ...own });
      for (const part of ["first", "rest"]) {
        const some = all.filter(([name]) => isFirst(name) === (part === "first"));
        const fileName = entryName.replace(/widgets-(.+)\.js/, `texts-$1-${language}-${part}.json`);
        this.emitFile({ type: "asset", fileName, source: JSON.stringify(Object.fromEntries(some)) });
      }
    }
  },
};

/** A browser remembers that an import has failed, by its address. So each further attempt gets an address of its own. */
const importsAgain: Plugin = {
  name: "imports-again",
  renderChunk(code, { isEntry }) {
    if (!isEntry) return;
    return `${code.replace(/\bimport\(/g, "importAgain(")}
      const failedImports = {};
      function importAgain(path) {
        const failures = failedImports[path] ?? 0;
        return import(failures ? path + "?attempt=" + failures : path).catch((error) => {
          failedImports[path] = failures + 1;
          throw error;
        });
      }`;
  },
};

// Readers of other people's sites load these, so they are worth a slower gzip, and a second, smaller copy.
const zopfli = defineAlgorithm(async (file) => Buffer.from(await gzipAsync(file as Buffer, {})));
const compressed = () => compressOnly([zopfli, "brotliCompress"]);

function configFor(entry: string, format: "es" | "iife", output: Rolldown.OutputOptions): InlineConfig {
  return {
    configFile: false,
    resolve: {
      tsconfigPaths: true,
      alias: [
        { find: /^react$/, replacement: resolve("widget/react.ts") },
        { find: "./outboxes.js", replacement: resolve("widget/outboxes.ts") },
      ],
    },
    build: {
      outDir: "dist/site",
      emptyOutDir: false,
      reportCompressedSize: false,
      target: "es2022",
      lib: { entry, name: "parley", formats: [format] },
      rolldownOptions: {
        preserveEntrySignatures: "allow-extension",
        optimization: { inlineConst: { mode: "all", pass: 3 } },
        output: { ...output, minify: true, comments: false },
      },
    },
  };
}

await build({
  ...configFor("widget/mount.tsx", "es", {
    entryFileNames: "assets/widgets-[hash].js",
    chunkFileNames: "assets/widget-[name]-[hash].js",
  }),
  // Calls of createElement are shorter than those of the automatic runtime.
  oxc: {
    jsx: { runtime: "classic", pragma: "jsxElement", pragmaFrag: "JsxFragment" },
    jsxInject: `import { createElement as jsxElement, Fragment as JsxFragment } from "preact"`,
  },
  plugins: [importsAgain, texts, compressed()],
  define: { LANGUAGES: JSON.stringify(Object.keys(languages)) },
});

const countTexts = Object.entries(languages).map(([name, { count }]) => [name, { count }]);
await build({
  ...configFor("widget/embed.ts", "iife", { entryFileNames: "embed.js" }),
  plugins: [compressed()],
  define: { WIDGETS_PATH: JSON.stringify(entryName), COUNT_TEXTS: JSON.stringify(Object.fromEntries(countTexts)) },
});
