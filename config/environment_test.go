package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEnvFile(t *testing.T) {
	t.Setenv("FROM_PROCESS", "process")
	const form = ".env:1:1: each line must be"
	for _, c := range []struct{ variable, file, want string }{
		{"SAVED", "SAVED=plain\n", "plain"},
		{"SAVED", "\ufeff# note\r\n\r\nexport SAVED = 'é$A #b'\r\n", "é$A #b"},
		{"SAVED", "# note\rSAVED=plain\r", "plain"},
		{"FROM_PROCESS", "FROM_PROCESS=file\n", "process"},
		{"FROM_PROCESS", "not for Portico\n", "process"},
		{"SAVED", "", "SAVED is not set"},
		{"SAVED", "# SAVED=hunter2\n", "SAVED is not set"},
		{"SAVED", "SAVED=\n", "because ${SAVED} is"},
		{"SAVED", "SAVED='hunter2\n", form},
		{"SAVED", "hunter2!\nSAVED=x\n", form},
		{"SAVED", "SAVED=x\nhunter2", form},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{MainFile: "workspace: ${" + c.variable + "}\n", EnvFile: c.file} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		project, err := Load(dir)
		if err == nil && project.Workspace.Text != c.want || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%q: got %q, %v; want %q", c.file, project.Workspace.Text, err, c.want)
		}
		if slices.Contains(project.Files, EnvFile) {
			t.Error("the secrets are among the project's files")
		}
	}
}
