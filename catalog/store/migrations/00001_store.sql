-- +goose Up
-- Migrations run on SQLite and on PostgreSQL, so they use only TEXT and BIGINT. Times are microseconds since 1970.

-- If two processes migrate at once, this rolls the second one back.
CREATE UNIQUE INDEX portico_schema_once ON portico_schema (version_id);

-- One row. Writers of versions and keys take turns by updating it.
CREATE TABLE portico_store (
    id           BIGINT PRIMARY KEY,
    login_secret TEXT NOT NULL
);
INSERT INTO portico_store VALUES (1, '');

CREATE TABLE portico_workspaces (
    workspace TEXT PRIMARY KEY,
    -- Tells a workspace from a deleted one of the same name.
    id        TEXT NOT NULL,
    version   BIGINT NOT NULL,
    -- Empty until the workspace has a secret.
    data_key  TEXT NOT NULL
);

CREATE TABLE portico_versions (
    workspace  TEXT NOT NULL,
    version    BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    author     TEXT NOT NULL,
    message    TEXT NOT NULL,
    git_commit TEXT NOT NULL,
    made_at    BIGINT NOT NULL,
    PRIMARY KEY (workspace, version)
);

-- A version has a row for each object that it changed. The other objects are as their last row says.
CREATE TABLE portico_objects (
    workspace TEXT NOT NULL,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    version   BIGINT NOT NULL,
    -- added, changed or removed
    action    TEXT NOT NULL,
    place     BIGINT NOT NULL,
    body      TEXT NOT NULL,
    verifier  TEXT NOT NULL,
    secrets   TEXT NOT NULL,
    PRIMARY KEY (workspace, kind, name, version)
);
CREATE INDEX portico_objects_by_version ON portico_objects (workspace, version);

-- The last version that a folder or a Git commit was known to equal.
CREATE TABLE portico_sources (
    workspace TEXT NOT NULL,
    source    TEXT NOT NULL,
    version   BIGINT NOT NULL,
    PRIMARY KEY (workspace, source)
);

CREATE TABLE portico_validations (
    workspace    TEXT NOT NULL,
    deployment   TEXT NOT NULL,
    dataset      TEXT NOT NULL,
    result       TEXT NOT NULL,
    validated_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, deployment, dataset)
);

CREATE TABLE portico_usage (
    workspace TEXT NOT NULL,
    node      TEXT NOT NULL,
    metric    TEXT NOT NULL,
    uses      BIGINT NOT NULL,
    used_at   BIGINT NOT NULL,
    PRIMARY KEY (workspace, node, metric)
);

-- A server belongs to no workspace, and a request to cancel names none.
CREATE TABLE portico_instances (
    instance BIGINT PRIMARY KEY,
    seen_at  BIGINT NOT NULL
);

CREATE TABLE portico_cancels (
    id       TEXT PRIMARY KEY,
    instance BIGINT NOT NULL,
    pid      BIGINT NOT NULL,
    secret   TEXT NOT NULL
);
