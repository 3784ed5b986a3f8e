package markup

import (
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser knows nothing of HTML, headings and rules, which therefore stay text.
var markdownParser = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(shallow{listParser{parser.NewListParser()}}, 1),
		util.Prioritized(itemParser{parser.NewListItemParser()}, 2),
		util.Prioritized(parser.NewCodeBlockParser(), 3),
		util.Prioritized(fenceParser{parser.NewFencedCodeBlockParser()}, 4),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 5),
		util.Prioritized(parser.NewParagraphParser(), 6),
	),
	parser.WithInlineParsers(
		util.Prioritized(counted{parser.NewCodeSpanParser()}, 1),
		util.Prioritized(counted{parser.NewLinkParser()}, 2),
		util.Prioritized(counted{angleLinkParser{parser.NewAutoLinkParser()}}, 3),
		util.Prioritized(counted{emphasisParser{}}, 4),
		util.Prioritized(shrugParser{}, 5),
		util.Prioritized(addressParser{}, 6),
	),
	parser.WithParagraphTransformers(util.Prioritized(definitionReader{}, 1), util.Prioritized(tableReader{}, 2)),
	parser.WithASTTransformers(util.Prioritized(escapedPipes{}, 1)),
)

var markdownRenderer = renderer.NewRenderer(renderer.WithNodeRenderers(
	util.Prioritized(ownRenderers{}, 1),
	util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 2),
	util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 3),
	util.Prioritized(html.NewRenderer(html.WithHardWraps()), 4),
))

// ownRenderers replace those of goldmark's that would hide some of the text.
type ownRenderers struct{}

func (ownRenderers) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(ast.KindLink, renderLink)
	funcs.Register(ast.KindAutoLink, renderAutoLink)
	funcs.Register(ast.KindImage, renderImage)
	funcs.Register(ast.KindFencedCodeBlock, renderFencedCode)
}

// policy is all that the HTML may have, whatever goldmark makes of a text.
var policy = func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "em", "strong", "del", "blockquote", "ul", "ol", "li", "pre", "code", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("src", "loading", "width", "height", "alt").OnElements("img")
	p.AllowAttrs("rel").Matching(regexp.MustCompile("^" + linkRel + "$")).OnElements("a")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("value").Matching(bluemonday.Integer).OnElements("li")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#-]{1,30}$`)).OnElements("code")
	p.AllowAttrs("align").Matching(regexp.MustCompile(`^(?:left|center|right)$`)).OnElements("th", "td")
	return p.AllowURLSchemes(linkSchemes...)
}()

// document is the state of one parse.
type document struct {
	parser.Context
	// source and text are the same.
	source []byte
	text   string

	// marks counts those that were tried in paragraph.
	paragraph ast.Node
	marks     int
	// searched is where the last search for an address ended.
	searched int
	// lastNumbers has the number of each numbered list's last item so far.
	lastNumbers map[*ast.List]int

	definitions map[string]parser.Reference
	// allowedLabels are those that may be defined. Nil allows all.
	allowedLabels, usedLabels map[string]bool
	// referenceRoom is how many more bytes links may take from definitions.
	referenceRoom int
}

func newDocument(source []byte, allowedLabels map[string]bool) *document {
	return &document{
		Context:       parser.NewContext(),
		source:        source,
		text:          string(source),
		lastNumbers:   map[*ast.List]int{},
		definitions:   map[string]parser.Reference{},
		allowedLabels: allowedLabels,
		usedLabels:    map[string]bool{},
		referenceRoom: maxReferencedFactor * len(source),
	}
}

func (d *document) parse() ast.Node {
	return markdownParser.Parse(text.NewReader(d.source), parser.WithContext(d))
}

// Markdown renders emphasis, links, quotations, lists, code and tables. Every line break counts, and no word is lost.
// Each image is a link.
func Markdown(text string) string { return markdownWith(text, nil) }

func markdownWith(text string, images ImageRule) string {
	if isProse(text) {
		return prose(text)
	}
	return policy.Sanitize(uncheckedHTML(text, images))
}

// prose renders a text that isProse.
func prose(text string) string { return strings.ReplaceAll(Plain(text), "</p><p>", "</p>\n<p>") }

// isProse reports whether Markdown would make nothing but paragraphs and line breaks of a text. Most messages are so,
// and Plain renders them in a fraction of the time.
func isProse(text string) bool {
	hasAddress := func() bool {
		start, end := FindAddress(text)
		return start < end
	}
	isControl := func(r rune) bool { return r < ' ' && r != '\n' }
	hasSpareSpace := strings.HasSuffix(text, " ") || strings.Contains(text, " \n")
	return !mayHaveMarks(text) && !hasSpareSpace && !strings.ContainsFunc(text, isControl) && !hasAddress()
}

func uncheckedHTML(text string, images ImageRule) string {
	// Marks alone, such as ">", would give an empty element.
	if strings.Trim(text, ">`~ \t\r\n") == "" {
		return Plain(strings.TrimSpace(text))
	}
	source := []byte(lineEnds.Replace(text))
	root := parse(source)
	if images != nil && strings.Contains(text, "![") {
		chooseImages(root, images)
	}
	var out strings.Builder
	_ = markdownRenderer.Render(&out, source, root) // Only a writer can fail it.
	// A page that shows white space as it was typed would break those lines twice.
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "<br>\n", "<br>")
}
