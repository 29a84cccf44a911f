//go:build !linux

package serve

// openForWriting cannot tell on this system, so only the quiet periods guard against a half-written file.
func openForWriting(string) bool { return false }
