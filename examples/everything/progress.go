package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

var progress = mcp.ToolProvider{Name: "progress", Tools: []mcp.CustomTool{
	mcp.NewTool(mcp.Tool{Name: "test_tool_with_progress", Description: "Report progress three times."}, reportProgress),
	mcp.NewTool(mcp.Tool{Name: "test_tool_with_logging", Description: "Send three log messages."}, sendLogs),
	mcp.NewTool(mcp.Tool{Name: "test_logging_tool", Description: "Send log messages, if the request names a level."}, sendLogs),
}}

func reportProgress(ctx context.Context, _ routing.None) (string, error) {
	for _, done := range []float64{0, 50, 100} {
		mcp.Progress(ctx, done, 100, "")
		if err := work(ctx); err != nil {
			return "", err
		}
	}
	return "Reported progress.", nil
}

func sendLogs(ctx context.Context, _ routing.None) (string, error) {
	for _, message := range []string{"Tool execution started", "Tool processing data", "Tool execution completed"} {
		mcp.Log(ctx, slog.LevelInfo, message)
		if err := work(ctx); err != nil {
			return "", err
		}
	}
	return "Sent log messages.", nil
}

// work stands for a step that takes time, and that stops if the call is cancelled.
func work(ctx context.Context) error {
	select {
	case <-time.After(50 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
