package config

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/joho/godotenv"
)

// EnvFile, in a project's folder, holds values for the variables that the process's environment lacks.
// It is not among a project's Files: it holds secrets, and stays out of Git and the store.
const EnvFile = ".env"

// environment reads EnvFile only when it is needed, so that one which belongs to another tool does no harm.
func (l *loader) environment() func(name string) (string, bool) {
	saved := sync.OnceValue(l.readEnvFile)
	return func(name string) (string, bool) {
		value, set := os.LookupEnv(name)
		if !set {
			value, set = saved()[name]
		}
		return value, set
	}
}

func (l *loader) readEnvFile() map[string]string {
	text, err := l.text(EnvFile)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			l.mistake(Position{EnvFile, 1, 1}, "%v", err)
		}
		return nil
	}
	l.noteEnding(EnvFile, text)
	values, err := godotenv.Unmarshal(lineEnds.Replace(text))
	if _, nameless := values[""]; err != nil || nameless { // the library's error quotes the file
		l.mistake(Position{EnvFile, 1, 1}, "each line must be NAME=value, NAME='value' with its closing quote, or a # comment")
	}
	return values
}
