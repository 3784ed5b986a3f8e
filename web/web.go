// Package web serves the browser pages, GraphiQL and the demo, which npm builds into dist.
package web

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/99designs/gqlgen/graphql/playground"
)

//go:embed all:dist
var dist embed.FS

const (
	site         = "dist/site"
	graphiqlPage = site + "/graphiql/index.html"
	demoPage     = site + "/demo/index.html"
)

const (
	basePolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
	demoPolicy = basePolicy + "style-src 'self'; font-src 'self'; img-src 'self' https:; " +
		"require-trusted-types-for 'script'"
	// GraphiQL's editor writes style elements, and its style sheet holds its fonts and icons.
	graphiqlPolicy = basePolicy + "style-src 'self' 'unsafe-inline'; font-src 'self' data:; " +
		"img-src 'self' data:; worker-src 'self'"
)

const demoNotBuilt = "This binary was built without its web pages, so it has no demo.\n" +
	"Build it with `make build`, which needs Node.js, or use a release archive."

// Handler serves GraphiQL at /, the demo at /demo and below, and their files under /assets.
// In a binary built without npm, it serves gqlgen's playground, which loads from a CDN.
func Handler() http.Handler {
	return handlerFor(dist)
}

func handlerFor(files fs.FS) http.Handler {
	if _, err := fs.Stat(files, graphiqlPage+".gz"); err != nil {
		return routes(playground.Handler("Parley", "/graphql"), http.HandlerFunc(explainMissingDemo))
	}
	mux := routes(page(files, graphiqlPage, graphiqlPolicy), page(files, demoPage, demoPolicy))
	mux.Handle("GET /assets/{name}", assets(files))
	return mux
}

func routes(graphiql, demo http.Handler) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", graphiql)
	mux.Handle("GET /demo", demo)
	mux.Handle("GET /demo/", demo)
	// The pages take this 404 to mean that the server runs without --demo.
	mux.Handle("GET /demo/users", http.NotFoundHandler())
	return mux
}

func page(files fs.FS, name, policy string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		serveGzipped(w, r, files, name, "no-cache")
	}
}

// assets are named by a hash of their content, so a browser may keep them for good.
func assets(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		serveGzipped(w, r, files, site+"/assets/"+r.PathValue("name"), "public, max-age=31536000, immutable")
	}
}

func explainMissingDemo(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, demoNotBuilt, http.StatusNotFound)
}
