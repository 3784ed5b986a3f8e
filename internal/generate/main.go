// Command generate runs gqlgen, and makes its executor sequential. Run it from the top of the checkout.
//
// gqlgen starts a goroutine for each item of a list and each field that may wait. Parley's objects load
// for all their siblings at once, so those goroutines would only wait for the first, and grow their stacks.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
	"github.com/99designs/gqlgen/plugin"
)

// rewrites cover what gqlgen has no option for. The replacements are in graph/runtime.go.
var rewrites = []struct{ pattern, replacement string }{
	{`graphql\.MarshalSliceConcurrently\(ctx, len\(v\), 0, true, `, "marshalInOrder(ctx, len(v), "},
	{`graphql\.NewDeferredGroup\(ctx\)`, "nothingDeferred()"},
}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	settings, err := config.LoadConfig("gqlgen.yml")
	if err != nil {
		return err
	}
	if err := api.Generate(settings, api.AddPlugin(sequentialFields{})); err != nil {
		return err
	}
	return rewrite(settings.Exec.Filename)
}

// sequentialFields is a gqlgen plugin that resolves every object's fields as it does Mutation's.
type sequentialFields struct{}

func (sequentialFields) Name() string { return "sequentialFields" }

var _ plugin.CodeGenerator = sequentialFields{}

func (sequentialFields) GenerateCode(data *codegen.Data) error {
	for _, object := range data.Objects {
		object.DisableConcurrency = true
	}
	return nil
}

func rewrite(path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, r := range rewrites {
		pattern := regexp.MustCompile(r.pattern)
		if !pattern.Match(source) {
			return fmt.Errorf("gqlgen no longer writes %s: update internal/generate", r.pattern)
		}
		source = pattern.ReplaceAllLiteral(source, []byte(r.replacement))
	}
	return os.WriteFile(path, source, 0o600)
}
