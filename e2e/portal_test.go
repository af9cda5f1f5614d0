package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	acp "github.com/coder/acp-go-sdk"
	"github.com/gofrs/flock"

	"hermes-acp/internal/acptest"
	"hermes-acp/internal/mockportal"
	"hermes-acp/internal/scripted"
)

type portalJSON = map[string]any

// portalWorld is a home whose model is at Nous Portal.
type portalWorld struct {
	*acptest.World
	*mockportal.Portal
	t            *testing.T
	auth, shared string
}

func newPortalWorld(t *testing.T) *portalWorld {
	t.Parallel()
	p := mockportal.Start(t)
	w := acptest.NewWorld(t, acptest.Env("HERMES_PORTAL_BASE_URL="+p.URL, "NOUS_INFERENCE_BASE_URL={{URL}}"),
		acptest.OnlyConfig("model: {provider: nous, default: scripted}\nauxiliary: {title_generation: {enabled: false}}\n"))
	w.Model.Otherwise(scripted.Say("OK"))
	return &portalWorld{w, p, t, filepath.Join(w.Home, "auth.json"), filepath.Join(w.Home, "shared", "nous_auth.json")}
}

// signedIn stores a login whose access token lasts so long, among keys that only upstream knows.
func (w *portalWorld) signedIn(life time.Duration) *portalWorld {
	login, entry := w.Login(life), w.Login(life)
	w.store(w.shared, login)
	login["label"], entry["source"], entry["request_count"], entry["last_status"] = "café", "device_code", 9007199254740993, "exhausted"
	w.store(w.auth, portalJSON{
		"version": 1, "active_provider": "other", "later": []int{1}, "providers": portalJSON{"nous": login, "other": portalJSON{"key": "kept"}},
		"credential_pool": portalJSON{"nous": []any{entry, portalJSON{"source": "manual", "access_token": "own-key"}}},
	})
	return w
}

func (w *portalWorld) store(path string, value portalJSON) {
	data, _ := json.Marshal(value)
	w.Write(path, string(data))
}

// wantTokens checks that the login, its pool entry and the shared file all hold one pair.
func (w *portalWorld) wantTokens(serial int) {
	w.t.Helper()
	type pair struct {
		Access  string `json:"access_token"`
		Refresh string `json:"refresh_token"`
	}
	var shared pair
	var auth struct {
		Providers struct{ Nous pair }
		Pool      struct{ Nous []pair } `json:"credential_pool"`
	}
	acptest.Equal(w.t, "reading auth.json", json.Unmarshal([]byte(w.Read(w.auth)), &auth), nil)
	acptest.Equal(w.t, "reading the shared file", json.Unmarshal([]byte(w.Read(w.shared)), &shared), nil)
	acptest.Equal(w.t, "the refresh token", shared.Refresh, mockportal.RefreshToken(serial))
	acptest.Equal(w.t, "the login and its pool entry", []pair{auth.Providers.Nous, auth.Pool.Nous[0]}, []pair{shared, shared})
	acptest.Equal(w.t, "revoked", w.Revoked(), false)
}

func (w *portalWorld) wantBearer(serial int) {
	w.t.Helper()
	acptest.Contains(w.t, w.LastRequest().Header.Get("Authorization"), "Bearer e30.", fmt.Sprint(".secret-access-", serial))
}

func (w *portalWorld) wantNoLeak(e *acptest.Editor) {
	w.t.Helper()
	acptest.Lacks(w.t, e.Messages().Output()+e.Stderr(), "secret-")
	logs, _ := filepath.Glob(filepath.Join(w.Home, "logs", "*"))
	for _, log := range logs {
		acptest.Lacks(w.t, w.Read(log), "secret-")
	}
}

// holdRefresh has the Portal rotate the token at once, and reply only when released.
func (w *portalWorld) holdRefresh() (await, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	w.Intercept(func(out http.ResponseWriter, rotate func(http.ResponseWriter)) {
		reply := httptest.NewRecorder()
		rotate(reply)
		close(arrived)
		select {
		case <-released:
			_, _ = reply.Body.WriteTo(out)
		case <-w.t.Context().Done():
		}
	})
	return func() { acptest.Await(w.t, "a refresh", func() bool { return acptest.Closed(arrived) }) }, func() { close(released) }
}

func TestPortalSetupSignsIn(t *testing.T) {
	w := newPortalWorld(t)
	w.WriteConfig("# mine\n")
	w.FailPolls("access_denied")
	acptest.Contains(t, w.Run("setup", "--portal").Stderr, "access_denied")
	w.WantNoFile(w.auth)

	w.FailPolls("authorization_pending", "slow_down")
	out := w.Run("setup", "--portal", "--model", "scripted")
	acptest.Contains(t, out.Stdout+out.Stderr, w.URL+"/device?code=", mockportal.Code, "The model is nous:scripted")
	acptest.Lacks(t, out.Stdout+out.Stderr, "secret-")
	acptest.Contains(t, w.Read(w.auth), `"active_provider": "nous"`, `"agent_key": "e30.`)
	w.wantTokens(1)
	w.Start().NewSession().Prompt("Hello")
	w.wantBearer(1)
	acptest.Equal(t, "refreshes", w.Refreshes(), 0)

	acptest.Contains(t, w.Run("setup", "--portal").Stdout, "The model is nous:scripted")
	w.wantTokens(2)
}

func TestPortalLeavesABrokenAuthFileAlone(t *testing.T) {
	w := newPortalWorld(t)
	w.Write(w.auth, `{"providers": {`)
	acptest.Contains(t, w.Run("setup", "--portal").Stderr, "auth.json is not a JSON object")
	w.WantFile(w.auth, `{"providers": {`)
}

func TestPortalAuthMethodsFollowTheClient(t *testing.T) {
	w := newPortalWorld(t)
	e := w.Start()
	acptest.Lacks(t, e.Messages().Output(), "Portal")
	acptest.Contains(t, e.Call("authenticate", portalJSON{"methodId": "portal"}).Error.Message, "setup --portal")

	e = w.Start(acptest.Capabilities(func(c *acp.ClientCapabilities) { c.Auth.Terminal = true }))
	method, params := e.Agent.AuthMethods[2].Terminal, portalJSON{"methodId": "portal-terminal"}
	acptest.Equal(t, "the code when signed out", e.Call("authenticate", params).Error.Code, -32000)
	acptest.Equal(t, "the terminal's exit code", w.Run(method.Args...).Code, 0)
	acptest.Equal(t, "the error", e.Call("authenticate", params).Error, nil)
}

func TestPortalAuthenticateShowsAPage(t *testing.T) {
	for action, want := range map[string]string{"accept": `"result":{}`, "decline": "was cancelled"} {
		t.Run(action, func(t *testing.T) {
			w := newPortalWorld(t)
			w.FailPolls("authorization_pending", "authorization_pending", "authorization_pending")
			cmd := exec.CommandContext(t.Context(), acptest.Binary(t))
			cmd.Env = w.Environ()
			in, _ := cmd.StdinPipe()
			out, _ := cmd.StdoutPipe()
			acptest.Equal(t, "starting", cmd.Start(), nil)
			defer func() { _, _ = in.Close(), cmd.Wait() }()
			decoder := json.NewDecoder(out)
			exchange := func(send string, want ...string) {
				t.Helper()
				if send != "" {
					fmt.Fprintf(in, `{"jsonrpc":"2.0",%s}`+"\n", send)
				}
				var got json.RawMessage
				acptest.Equal(t, "reading", decoder.Decode(&got), nil)
				acptest.Contains(t, string(got), want...)
				acptest.Lacks(t, string(got), "secret-")
			}
			exchange(`"id":1,"method":"initialize","params":{"protocolVersion":1,"clientCapabilities":{"elicitation":{"url":{}}}}`, `"id":"portal"`)
			exchange(`"id":7,"method":"authenticate","params":{"methodId":"portal"}`, "elicitation/create", `"requestId":7`, `"mode":"url"`, w.URL+"/device", mockportal.Code)
			exchange(`"id":1,"result":{"action":"`+action+`"}`, "elicitation/complete")
			exchange("", `"id":7`, want)
			acptest.Equal(t, "signed in", w.Exists(w.auth), action == "accept")
		})
	}
}

func TestPortalRefreshKeepsEverythingElse(t *testing.T) {
	w := newPortalWorld(t).signedIn(100 * time.Second)
	e := w.Start()
	s := e.NewSession()
	s.Prompt("One")
	s.Prompt("Two")
	w.wantBearer(1)
	w.wantTokens(1)
	acptest.Equal(t, "refreshes", w.Refreshes(), 1)
	acptest.Contains(t, w.Read(w.auth), `"caf\u00e9"`, "9007199254740993", `"later"`, `"kept"`, `"own-key"`, `"active_provider": "other"`, `"last_status": null`)
	w.wantNoLeak(e)
}

func TestPortalWaitsForEachLockAndAdoptsWhatItFinds(t *testing.T) {
	for _, name := range []string{"auth.lock", "shared/nous_auth.lock"} {
		t.Run(name, func(t *testing.T) {
			w := newPortalWorld(t).signedIn(0)
			lock := flock.New(filepath.Join(w.Home, name))
			acptest.Equal(t, "locking", lock.Lock(), nil)
			turn := w.Start().NewSession().Start("Hello")
			time.Sleep(300 * time.Millisecond) // time enough to do the wrong thing
			w.store(w.shared, portalJSON{"access_token": mockportal.AccessToken(7, time.Hour), "refresh_token": mockportal.RefreshToken(7)})
			acptest.Equal(t, "unlocking", lock.Close(), nil)
			turn.WantStop("end_turn").WantText("OK")
			w.wantBearer(7)
			w.wantTokens(7)
			acptest.Equal(t, "refreshes", w.Refreshes(), 0)
		})
	}
}

func TestPortalProfileRefreshesTheRootsLogin(t *testing.T) {
	w := newPortalWorld(t).signedIn(0)
	profile := filepath.Join(w.Home, "profiles", "work")
	w.Write(filepath.Join(profile, "config.yaml"), w.Read(filepath.Join(w.Home, "config.yaml")))
	inProfile, inRoot := w.Start(acptest.Args("-p", "work")).NewSession(), w.Start().NewSession()
	await, release := w.holdRefresh()
	first := inProfile.Start("Hello")
	await()
	second := inRoot.Start("Hello")
	release()
	first.WantStop("end_turn").WantText("OK")
	second.WantStop("end_turn").WantText("OK")
	w.wantTokens(1)
	w.WantNoFile(filepath.Join(profile, "auth.json"))
	acptest.Equal(t, "refreshes", w.Refreshes(), 1)
}

func TestPortalRefreshOutlivesCancelAndShutdown(t *testing.T) {
	for name, leave := range map[string]func(*acptest.Editor){"closed input": (*acptest.Editor).CloseInput, "signal": (*acptest.Editor).Terminate} {
		t.Run(name, func(t *testing.T) {
			w := newPortalWorld(t).signedIn(0)
			await, release := w.holdRefresh()
			e := w.Start()
			s := e.NewSession()
			turn := s.Start("Hello")
			await()
			s.Cancel()
			turn.WantStop(acp.StopReasonCancelled)
			time.AfterFunc(1500*time.Millisecond, release) // later than it would take to leave
			leave(e)
			e.AwaitExit()
			w.wantTokens(1)
		})
	}
}

func TestPortalNeverRepeatsAnUnclearRefresh(t *testing.T) {
	for name, answer := range map[string]func(http.ResponseWriter){
		"cut":     func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"gateway": func(w http.ResponseWriter) { w.WriteHeader(http.StatusGatewayTimeout) },
		"html":    func(w http.ResponseWriter) { fmt.Fprint(w, "<html>") },
		"redirect": func(w http.ResponseWriter) {
			w.Header().Set("Location", "token")
			w.WriteHeader(http.StatusTemporaryRedirect)
		},
		"killed": nil,
	} {
		t.Run(name, func(t *testing.T) {
			w := newPortalWorld(t).signedIn(0)
			if e := w.Start(); answer == nil {
				await, _ := w.holdRefresh()
				e.NewSession().Start("Hello")
				await()
				e.Kill()
			} else {
				w.Intercept(func(out http.ResponseWriter, rotate func(http.ResponseWriter)) {
					rotate(httptest.NewRecorder())
					answer(out)
				})
				e.NewSession().Start("Hello").WantError("no clear answer")
			}
			s := w.Start().NewSession()
			s.Start("Again").WantError("not repeated", "setup --portal")
			acptest.Equal(t, "refreshes", w.Refreshes(), 1)
			w.wantTokens(0)
			w.Run("setup", "--portal")
			s.Prompt("Signed in")
			w.wantBearer(2)
		})
	}
}

func TestPortalTriesAgainAfterAClearFailure(t *testing.T) {
	w := newPortalWorld(t).signedIn(0)
	closed := httptest.NewServer(nil)
	closed.Close()
	w.Start(acptest.Env("HERMES_PORTAL_BASE_URL=" + closed.URL)).NewSession().Start("Offline").WantError("could not be reached")
	w.Intercept(func(out http.ResponseWriter, _ func(http.ResponseWriter)) {
		out.WriteHeader(http.StatusTooManyRequests)
	})
	s := w.Start().NewSession()
	s.Start("Limited").WantError("HTTP 429")
	s.Prompt("Again")
	w.wantTokens(1)
}

func TestPortalFinalErrorsEraseTheLogin(t *testing.T) {
	for _, code := range []string{"invalid_grant", "invalid_token", "refresh_token_reused"} {
		t.Run(code, func(t *testing.T) {
			w := newPortalWorld(t).signedIn(0)
			w.Intercept(func(out http.ResponseWriter, _ func(http.ResponseWriter)) {
				mockportal.Refuse(out, code, "No to "+mockportal.RefreshToken(0))
			})
			e := w.Start()
			s := e.NewSession()
			s.Start("Hello").WantError(code, "setup --portal")
			s.Start("Again").WantError("not signed in")
			acptest.Contains(t, w.Read(w.auth), `"last_auth_error"`, code, `"own-key"`, `"kept"`)
			acptest.Lacks(t, w.Read(w.auth), "secret-")
			_, err := os.Stat(w.shared)
			acptest.Equal(t, "the shared file is gone", os.IsNotExist(err), true)
			w.wantNoLeak(e)
		})
	}
}
