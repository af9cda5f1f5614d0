package acp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/sourcegraph/jsonrpc2"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/portal"
	"hermes-acp/agentcore/setup"
)

const (
	portalPageMethod     = "portal"
	portalTerminalMethod = "portal-terminal"
)

func showsPages(client *sdk.ClientCapabilities) bool { return valueOf(client.Elicitation).Url != nil }

// portalAuthMethods offers each way of signing in that the client can carry out.
func portalAuthMethods(client sdk.ClientCapabilities) (offered []sdk.AuthMethod) {
	if showsPages(&client) {
		offered = append(offered, sdk.AuthMethod{Agent: &sdk.AuthMethodAgent{
			Id: portalPageMethod, Name: "Sign in to Nous Portal", Description: new("Approve the sign-in in your browser."),
		}})
	}
	if client.Auth.Terminal {
		offered = append(offered, sdk.AuthMethod{Terminal: &sdk.AuthMethodTerminalInline{
			Type: "terminal", Id: portalTerminalMethod, Name: "Sign in to Nous Portal in a terminal", Args: []string{"setup", "model", "--portal"},
			Description: new("Prints a link to approve in your browser."),
		}})
	}
	return offered
}

func (r *request) signInToPortal() error {
	if !showsPages(r.capabilities.Load()) {
		return fmt.Errorf("%w: this editor cannot show a page to sign in on. Run `hermes-acp setup --portal`", agentcore.ErrBadRequest)
	}
	// A client may answer only when the page is done with, so the Portal is asked meanwhile.
	ctx, stop := context.WithCancelCause(r.ctx)
	defer stop(nil)
	id, shown := rand.Text(), false
	err := r.agent.SignIn(ctx, func(page portal.Page) {
		shown = true
		go func() {
			if err := r.showPage(ctx, id, page); err != nil {
				stop(err)
			}
		}()
	})
	if shown {
		r.notify(sdk.ClientMethodElicitationComplete, object{"elicitationId": id})
	}
	if err == nil {
		_, err = r.agent.Setup(r.ctx, setup.Choice{Provider: portal.Provider})
	}
	if err == nil || r.ctx.Err() != nil {
		return cmp.Or(r.ctx.Err(), err)
	}
	return &jsonrpc2.Error{Code: codeAuthRequired, Message: err.Error()}
}

func (r *request) showPage(ctx context.Context, id string, page portal.Page) error {
	var reply struct{ Action string }
	err := r.call(ctx, sdk.ClientMethodElicitationCreate, object{
		"mode": "url", "requestId": wireID(r.id), "elicitationId": id, "url": page.URL,
		"message": "Sign in to Nous Portal. Check that the page shows the code " + page.Code + ".",
	}, &reply)
	if err == nil && reply.Action != "accept" {
		return errors.New("The sign-in to Nous Portal was cancelled.")
	}
	return err
}
