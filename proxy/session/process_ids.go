package session

import "sync"

// A process id is a server's number followed by a count, so that servers which share a store never give the same one.
const (
	countBits = 20
	maxCount  = 1<<countBits - 1
	// Instances is how many numbers there are for servers.
	Instances = 1 << (31 - countBits)
)

// InstanceOf is the number of the server that gave a process id.
func InstanceOf(pid int32) int { return int(pid >> countBits) }

// ProcessIDs are those of one server's sessions, in all its workspaces. It is safe for concurrent use.
type ProcessIDs struct {
	first int32

	mu     sync.Mutex
	count  int32
	owners map[int32]*Registry
}

// NewProcessIDs takes a number below Instances.
func NewProcessIDs(instance int) *ProcessIDs {
	return &ProcessIDs{first: int32(instance) << countBits, owners: map[int32]*Registry{}}
}

// Owner is the registry that has a session, or nil.
func (p *ProcessIDs) Owner(pid int32) *Registry {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.owners[pid]
}

func (p *ProcessIDs) take(r *Registry) (int32, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.owners) >= min(r.limits.Sessions, maxCount) {
		return 0, ErrTooManySessions
	}
	for {
		p.count = p.count%maxCount + 1
		if pid := p.first + p.count; p.owners[pid] == nil {
			p.owners[pid] = r
			return pid, nil
		}
	}
}

func (p *ProcessIDs) release(pid int32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.owners, pid)
}
