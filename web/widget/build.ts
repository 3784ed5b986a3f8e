// Builds the widgets' modules, and then /embed.js, a small classic script that loads them when they are needed.
import { build, type InlineConfig, type Rolldown } from "vite";
import { gzipOnly } from "../vite.config";

let entryName = "";

function configFor(entry: string, format: "es" | "iife", output: Rolldown.OutputOptions): InlineConfig {
  return {
    configFile: false,
    resolve: { tsconfigPaths: true },
    plugins: [gzipOnly()],
    build: {
      outDir: "dist/site",
      emptyOutDir: false,
      reportCompressedSize: false,
      lib: { entry, name: "parley", formats: [format] },
      rolldownOptions: {
        preserveEntrySignatures: "allow-extension",
        output: { ...output, minify: true, comments: false },
      },
    },
  };
}

const modules = configFor("widget/mount.tsx", "es", {
  entryFileNames: "assets/widgets-[hash].js",
  chunkFileNames: "assets/widget-[name]-[hash].js",
});
modules.plugins!.unshift({
  name: "entry-name",
  generateBundle: (_, bundle) =>
    void (entryName = Object.keys(bundle).find((name) => name.startsWith("assets/widgets-"))!),
});
await build(modules);
await build({
  ...configFor("widget/embed.ts", "iife", { entryFileNames: "embed.js" }),
  define: { WIDGETS_PATH: JSON.stringify(entryName) },
});
