import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

const server = "http://127.0.0.1:8080";

export default defineConfig({
  root: "src",
  plugins: [
    react(),
    // The binary embeds only the gzipped files, a third of the size.
    compression({ algorithms: ["gzip"], include: /./, deleteOriginalAssets: true, skipIfLargerOrEqual: false }),
  ],
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    // The demo's content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // GraphiQL's editor is several megabytes however it is split.
    chunkSizeWarningLimit: 8000,
    rolldownOptions: {
      input: { graphiql: "src/graphiql/index.html", demo: "src/demo/index.html" },
      // Libraries' "use client" and "use no memo" are for tools that this build does not use.
      checks: { moduleLevelDirective: false, pluginTimings: false },
    },
  },
  server: {
    proxy: { "/graphql": { target: server, ws: true }, "/demo/users": { target: server, changeOrigin: true } },
  },
});
