package session

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/proxy/settings"
)

var (
	errCancelled = sqlerr.New(pgerrcode.QueryCanceled, "canceling statement due to user request")
	errTimedOut  = sqlerr.New(pgerrcode.QueryCanceled, "canceling statement due to statement timeout")
)

// activity is what the session is doing. Only the session's goroutine writes the plain fields,
// so it alone may read them without the lock.
type activity struct {
	state, request                 string
	requestStart, transactionStart time.Time

	// running is set while a message is being served. A cancel at any other time is dropped.
	running bool
	// watched is the scope that an interruption ends: that of the stream being read.
	watched  *scope
	deadline time.Time
	timer    *time.Timer
	// stopped is why the running statement must end, and terminated why every statement must.
	stopped, terminated atomic.Pointer[sqlerr.Error]
}

// scope is the context of one stream. It outlives the message that started the stream,
// and serves the next stream too unless it was cancelled.
type scope struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// enter starts to serve a message about the given request. The caller must leave, even on an error.
func (s *Session) enter(request string) error {
	now := time.Now()
	s.mu.Lock()
	s.running, s.state, s.request, s.requestStart = true, "active", request, now
	s.stopped.Store(s.terminated.Load())
	s.startClocks()
	s.mu.Unlock()
	if err := s.admit(); err != nil {
		return err
	}
	return s.interruption()
}

// nextStatement moves on within one request.
func (s *Session) nextStatement() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.startClocks()
	return s.interruption()
}

func (s *Session) startClocks() {
	if s.transactionStart.IsZero() {
		s.transactionStart = s.requestStart
	}
	s.deadline = time.Time{}
	timeout := s.settings.Values().StatementTimeout
	if timeout == 0 {
		return
	}
	if s.deadline = time.Now().Add(timeout); s.timer == nil {
		s.timer = time.AfterFunc(timeout, s.expire)
	} else {
		s.timer.Reset(timeout)
	}
}

func (s *Session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running, s.watched = false, nil
	if s.timer != nil {
		s.timer.Stop()
	}
}

// expire may run late, during a statement that has a later deadline or none.
func (s *Session) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.deadline.IsZero() && !time.Now().Before(s.deadline) {
		s.stopLocked(errTimedOut)
	}
}

func (s *Session) stop(cause *sqlerr.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopLocked(cause)
}

func (s *Session) stopLocked(cause *sqlerr.Error) {
	if s.running && s.stopped.CompareAndSwap(nil, cause) && s.watched != nil {
		s.watched.cancel(cause)
	}
}

func (s *Session) terminate(cause *sqlerr.Error) {
	if s.terminated.CompareAndSwap(nil, cause) {
		s.client.Disconnect(cause)
		s.stop(cause)
	}
}

// Terminated is why the session must be closed, or nil.
func (s *Session) Terminated() *sqlerr.Error { return s.terminated.Load() }

func (s *Session) interruption() error {
	if cause := s.stopped.Load(); cause != nil {
		return cause
	}
	return nil
}

// watch directs interruptions at a scope, or at none.
func (s *Session) watch(next *scope) {
	if s.watched == next {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched = next
	if cause := s.stopped.Load(); cause != nil && next != nil {
		next.cancel(cause)
	}
}

// maxReportedRequest keeps an idle session from holding on to a long text.
const maxReportedRequest = 1 << 10

// Ready is the status to report once the client's messages have been served.
func (s *Session) Ready() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = stateOf(s.status)
	if len(s.request) > maxReportedRequest {
		s.request = strings.Clone(strings.ToValidUTF8(s.request[:maxReportedRequest], ""))
	}
	return s.status
}

func stateOf(status Status) string {
	switch status {
	case InBlock:
		return "idle in transaction"
	case Failed:
		return "idle in transaction (aborted)"
	}
	return "idle"
}

// Request is the text in which the position of the last error counts.
func (s *Session) Request() string { return s.request }

// StatementTime is when the running request arrived.
func (s *Session) StatementTime() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requestStart
}

func (s *Session) transactionTime() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.transactionStart
}

func (s *Session) setTransactionTime(start time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.transactionStart = start
}

func (s *Session) report() Activity {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Activity{
		PID: s.pid, User: s.user, Database: s.database, Address: s.address,
		ApplicationName: s.settings.Values().Text(settings.ApplicationName), State: s.state, Query: s.request,
		SessionStart: s.started, TransactionStart: s.transactionStart, QueryStart: s.requestStart,
	}
}
