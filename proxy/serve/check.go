package serve

import (
	"errors"

	"portico/catalog"
	"portico/config"
	"portico/rewrite"
	"portico/rewrite/model"
)

// Build makes a workspace that is fit to publish: its names resolve and its SQL binds. It needs no warehouse.
// Its error is config.Mistakes.
func Build(project *config.Project) (*catalog.Workspace, error) {
	workspace, err := catalog.Build(project)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		_, more := model.Compile(catalog.Draft(project))
		err = append(mistakes, more...).Err()
	}
	if err != nil {
		return nil, err
	}
	if err := rewrite.Check(workspace).Err(); err != nil {
		return nil, err
	}
	return workspace, nil
}

// Check is Build for the project in a folder.
func Check(dir string) (*catalog.Workspace, error) {
	v, err := load(dir)
	return v.workspace, err
}

// version is a project and what was built from it. Either may be nil after an error.
type version struct {
	project   *config.Project
	workspace *catalog.Workspace
}

func load(dir string) (v version, err error) {
	if v.project, err = config.Load(dir); v.project != nil { // Build repeats the project's mistakes
		v.workspace, err = Build(v.project)
	}
	return v, err
}

// Fit is Build for a store, which only needs to know.
func Fit(project *config.Project) error {
	_, err := Build(project)
	return err
}
