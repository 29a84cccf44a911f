package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
)

func isTerminal(file *os.File) bool {
	return isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

// progress keeps one line of standard error up to date, if that is a terminal. It is safe for concurrent use.
type progress struct {
	mu    sync.Mutex
	shown time.Time
}

const (
	clearLine       = "\r\x1b[K"
	progressRefresh = 50 * time.Millisecond
)

func (p *progress) show(what string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if total > 0 && time.Since(p.shown) < progressRefresh || !isTerminal(os.Stderr) {
		return
	}
	if total > 0 {
		what += fmt.Sprintf(" %d/%d", done, total)
	}
	fmt.Fprint(os.Stderr, clearLine, what, "...")
	p.shown = time.Now()
}

func (p *progress) clear() {
	if !p.shown.IsZero() {
		fmt.Fprint(os.Stderr, clearLine)
	}
}
