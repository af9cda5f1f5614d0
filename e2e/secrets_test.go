package e2e

import (
	"regexp"
	"strings"
	"testing"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/scripted"
)

func TestFE12_AMaskNeverReachesAFileNorASecretTheModel(t *testing.T) {
	t.Parallel()
	const key, password = "ghp_Abc123Def456Ghi789Jkl012", "hunter2x"
	const settings = "token = \"" + key + "\"\nurl = \"postgres://me:" + password + "@db/app\"\nport = 1\n"
	e := acptest.Start(t, acptest.Files{"app.toml": settings})
	s := e.NewSession()
	callTool(s, "completed", scripted.Read("app.toml"))
	shown := regexp.MustCompile(`(?m)^\d+\|`).ReplaceAllString(e.LastResult().Field("content"), "") + "\n"
	mask := regexp.MustCompile(`\[secret-\w+\]`).FindString(shown)

	s = e.Restart().Load(s.ID)
	callTool(s, "completed", scripted.Write("app.toml", strings.Replace(shown, "port = 1", "port = 2", 1)))
	e.WantFile("app.toml", strings.Replace(settings, "port = 1", "port = 2", 1))
	callTool(s, "completed", scripted.Replace("app.toml", `token = "`+mask, `github = "`+mask))
	want := strings.NewReplacer("port = 1", "port = 2", "token =", "github =").Replace(settings)
	e.WantFile("app.toml", want)

	callTool(s, "failed", scripted.Write("copy.toml", shown))
	callTool(s, "failed", scripted.Run("echo '"+mask+"' > app.toml"))
	callTool(s, "completed", scripted.Run("cat app.toml"))
	e.WantNoFile("copy.toml")
	e.WantFile("app.toml", want)
	requests := e.Model.Requests()
	acptest.Lacks(t, requests[len(requests)-1].Body, key, password)
}

func TestCodeThatOnlyNamesASecretIsNotMasked(t *testing.T) {
	t.Parallel()
	const code = "password = request.form.password\nAPI_KEY = os.environ[\"API_KEY\"]\ntoken: tokenizer.next()"
	e := acptest.Start(t, acptest.Files{"a.py": code})
	callTool(e.NewSession(), "completed", scripted.Run("cat a.py"))
	acptest.Equal(t, "the output", e.LastResult().Field("output"), code)
}
