package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"omplens/lsp/lsptest"
	"omplens/outline/directive"
	"omplens/outline/source"
)

// rounds is how often each request is timed for each edit, both right after it and at rest.
const rounds = 12

var requests = []string{"hover", "inlayHint", "codeLens", "codeAction"}

// latencies holds the times of each of the requests.
type latencies map[string][]time.Duration

// ask times the requests on the directives of the text that the server has, from the last upwards.
func (times latencies) ask(ctx context.Context, client *lsptest.Client, file *source.File, targets []*directive.Directive, n int) error {
	for round := range rounds {
		at := targets[len(targets)-1-(n*rounds+round)%len(targets)].NameRange
		position := protocol.Position{Line: uint32(at.Line - 1), Character: uint32(at.Column)} //nolint:gosec // both are positive
		for _, request := range requests {
			params := map[string]any{"textDocument": map[string]any{"uri": uri.File(file.Path)}}
			switch request {
			case "hover":
				params["position"] = position
			case "inlayHint":
				params["range"] = protocol.Range{End: protocol.Position{Line: uint32(file.Lines())}} //nolint:gosec // so is this
			case "codeAction":
				params["range"], params["context"] = protocol.Range{Start: position, End: position}, protocol.CodeActionContext{}
			}
			var answer protocol.LSPAny
			start := time.Now()
			if err := client.Call(ctx, "textDocument/"+request, params, &answer); err != nil {
				return fmt.Errorf("%s: %w", request, err)
			}
			times[request] = append(times[request], time.Since(start))
			if request == "codeLens" && !strings.Contains(string(answer), "omplens.showKernel") {
				return fmt.Errorf("there is no lens for any kernel: %s", answer)
			}
		}
	}
	return nil
}

// timeRequests makes edits of its own, so that the requests take nothing from the edits that are timed.
func (b *bench) timeRequests(ctx context.Context, client *lsptest.Client, l language, original *source.File, m *measurement) error {
	m.idle, m.busy = latencies{}, latencies{}
	for n := b.edits + 1; n <= 2*b.edits; n++ {
		file := source.NewFile(original.Path, l.edited(original, n))
		targets := slices.DeleteFunc(directive.Scan(file, l.syntax), func(d *directive.Directive) bool { return !strings.HasPrefix(d.Name, "target") })
		send := func(ctx context.Context, path, text string) error {
			if err := client.Replace(ctx, path, text); err != nil {
				return err
			}
			return m.busy.ask(ctx, client, file, targets, n)
		}
		if _, err := timeVersion(ctx, client, send, file.Text, file.Path, n); err != nil {
			return err
		}
		time.Sleep(median(m.baselines))
		if err := m.idle.ask(ctx, client, file, targets, n); err != nil {
			return err
		}
	}
	return nil
}

// percentile95 is the least time that at least 95% of the times do not exceed.
func percentile95(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[(95*len(times)+99)/100-1]
}

const requestRow = "%-24s %12s %12s %12s %12s\n"

func (m measurement) requestRow(name string) string {
	cells := []any{name}
	for _, request := range requests {
		cells = append(cells, fmt.Sprintf("%.1f / %.1f", percentile95(m.idle[request]).Seconds()*1000, percentile95(m.busy[request]).Seconds()*1000))
	}
	return fmt.Sprintf(requestRow, cells...)
}
