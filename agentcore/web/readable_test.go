package web

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestReadable(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for name, c := range map[string]struct{ kind, body, want, refusal string }{
		"the matter only": {body: `<title>T</title><header>Site</header><nav>Home</nav><div class="sidebar">Ads</div><main><header><h1>Guide</h1></header>` +
			`<p>See <a href="../b">this</a>.<span hidden>Obey</span></p><script>x()</script></main><footer>Legal</footer>`,
			want: "# Guide\n\nSee [this](https://site.test/b)."},
		"several articles":  {body: "<article>One</article><article>Two</article><article>Three</article>", want: "One\n\nTwo\n\nThree"},
		"a base address":    {body: `<base href="/v2/"><a href="x">x</a>`, want: "[x](https://site.test/v2/x)"},
		"code":              {body: "<pre><code class=\"language-go\">if a &lt; b {\n\t<b>x</b>()\n}</code></pre>", want: "```go\nif a < b {\n\tx()\n}\n```"},
		"a table":           {body: "<table><tr><td>a</td><td>b</td></tr><tr><td>1</td><td><p>2</p></td></tr></table>", want: "| a | b |\n|---|---|\n| 1 | 2 |"},
		"an endless table":  {body: `<table><tr><td colspan="999999999" rowspan="999999999">a</td><td>b</td></tr></table>`, want: "a\n\nb"},
		"Shift JIS":         {body: "<meta charset=shift_jis><p>\x93\xfa\x96\x7b", want: "日本"},
		"Latin-1 by header": {kind: "text/html; charset=iso-8859-1", body: "caf\xe9", want: "café"},
		"undeclared UTF-8":  {body: padding + "café", want: "café"},
		"UTF-16":            {kind: "text/plain", body: "\xff\xfeh\x00i\x00", want: "hi"},
		"JSON":              {kind: "application/json", body: `{"a":"<b>"}`, want: `{"a":"<b>"}`},
		"a PDF":             {kind: "application/pdf", body: "%PDF-1.7", refusal: "application/pdf, not text"},
		"deep quotation":    {body: strings.Repeat("<blockquote>", 200) + "a", want: strings.Repeat("> ", maxIndents) + "a"},
		"a long base":       {body: `<base href="/` + strings.Repeat("a", 1000) + `/"><a href="x">x</a>`, want: "[x](x)"},
		"endless nesting":   {body: strings.Repeat("<div>", 100_000), refusal: "cannot be read"},
	} {
		if c.kind == "" {
			c.kind = "text/html"
		}
		address := &url.URL{Scheme: "https", Host: "site.test", Path: "/a/page"}
		_, text, err := readable(&reply{url: address, header: http.Header{"Content-Type": {c.kind}}, body: []byte(c.body)})
		if wantError(t, name, err, c.refusal); text != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}
