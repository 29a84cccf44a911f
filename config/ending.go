package config

import (
	"hash/crc32"
	"strings"
)

// tailBytes spans a few lines, since the last one alone is often the same for every entry of a list.
const tailBytes = 200

// ending is how a file ended when it was read.
type ending struct {
	lines   int
	tail    uint32
	midLine bool
}

func (l *loader) noteEnding(name, text string) {
	text = lineEnds.Replace(text)
	l.project.endings[name] = ending{
		lines: strings.Count(text, "\n"), tail: crc32.ChecksumIEEE([]byte(text[max(len(text)-tailBytes, 0):])),
		midLine: text != "" && !strings.HasSuffix(text, "\n"),
	}
}

// LooksCutShort reports whether a file has changed since an earlier load as one does that is partly written:
// it stops in the middle of a line, or has fewer lines and no longer ends as it did.
func (p *Project) LooksCutShort(earlier *Project) bool {
	for name, now := range p.endings {
		was, known := earlier.endings[name]
		if now != was && now.midLine || known && now.lines < was.lines && now.tail != was.tail {
			return true
		}
	}
	return false
}
