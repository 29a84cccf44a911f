package pgcatalog

import (
	"net/netip"
	"slices"
	"time"

	"portico/internal/types"
	"portico/internal/value"
	"portico/proxy/settings"
)

// sessionSources are the parts of pg_catalog that depend on the user, the connection or the moment.
func sessionSources() map[string]source {
	const unprivileged = "rolsuper rolcreaterole rolcreatedb rolreplication rolbypassrls usecreatedb usesuper userepl usebypassrls"
	roleTraits := each(unprivileged, false).and("rolinherit", true).and("rolconnlimit", -1).and("rolpassword passwd", "********")
	return map[string]source{
		"pg_roles pg_authid": {given: "oid rolname rolcanlogin", fixed: roleTraits, live: perRole(0, func(s *Session, r role) []any {
			return []any{r.oid, r.name, r.oid == s.View.User.OID}
		})},
		"pg_user pg_shadow": {given: "usesysid usename", fixed: roleTraits, live: func(s *Session) [][]any {
			return [][]any{{s.View.User.OID, s.View.User.Name}}
		}},
		"pg_group": {given: "grosysid groname grolist", live: perRole(2, func(s *Session, r role) []any {
			return []any{r.oid, r.name, []uint32{s.View.User.OID}}
		})},
		"pg_auth_members": {given: "roleid member", fixed: fixed{"grantor": ownerOID}, live: perRole(2, func(s *Session, r role) []any {
			return []any{r.oid, s.View.User.OID}
		})},
		"pg_database": {given: "oid datname", live: databaseRows, fixed: fixed{
			"datdba": ownerOID, "encoding": utf8Encoding, "datlocprovider": "c", "datallowconn": true, "datconnlimit": -1,
			"dattablespace": defaultTablespaceOID, "datcollate": "C.UTF-8", "datctype": "C.UTF-8", "datacl": databaseACL,
		}},
		"pg_settings": {
			given: "name setting unit short_desc context vartype source boot_val reset_val",
			fixed: fixed{"category": "Portico", "pending_restart": false}, live: settingRows,
		},
		"pg_stat_activity": {
			given: "datid datname pid usesysid usename application_name client_addr client_port backend_start xact_start query_start state query",
			fixed: fixed{"backend_type": "client backend"}, live: activityRows,
		},
		"pg_prepared_statements": {given: "name statement prepare_time parameter_types from_sql", live: statementRows},
		"pg_cursors":             {given: "name statement is_holdable is_binary is_scrollable creation_time", live: cursorRows},
		"pg_timezone_names":      {given: "name abbrev utc_offset is_dst", live: zoneRows},
	}
}

// perRole makes a row for each of the session's roles, from a place in their list on.
func perRole(first int, row func(*Session, role) []any) func(*Session) [][]any {
	return func(s *Session) [][]any {
		return rowsOf(s.roles()[first:], func(r role) []any { return row(s, r) })
	}
}

func rowsOf[T any](items []T, row func(T) []any) [][]any {
	rows := make([][]any, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

func databaseRows(s *Session) [][]any {
	return rowsOf(s.databases(), func(name string) []any { return []any{s.databaseOID(name), name} })
}

func settingRows(s *Session) [][]any {
	// PostgreSQL leaves these three out of the list.
	listed := slices.DeleteFunc(slices.Clone(settings.All()), func(d *settings.Definition) bool {
		return isAmong(d.Name, "role session_authorization is_superuser")
	})
	return rowsOf(listed, func(d *settings.Definition) []any {
		text, _ := s.Connection.Setting(d.Name)
		reset, origin := s.Connection.Reset(d.Name), "default"
		if text != reset {
			origin = "session"
		} else if text != d.Default {
			origin = "client"
		}
		return []any{
			d.Name, d.InBaseUnit(text), nonEmpty(d.BaseUnit()), d.Description, either(d.Writable(), "user", "internal"), d.Type, origin,
			d.InBaseUnit(d.Default), d.InBaseUnit(reset),
		}
	})
}

func activityRows(s *Session) [][]any {
	return rowsOf(s.Connection.Peers(), func(a Activity) []any {
		client, err := netip.ParseAddrPort(a.Address)
		return []any{
			s.databaseOID(a.Database), a.Database, a.PID, s.View.User.OID, a.User, a.ApplicationName, when(err == nil, client.Addr().String()),
			when(err == nil, int(client.Port())), a.SessionStart, a.TransactionStart, a.QueryStart, a.State, a.Query,
		}
	})
}

func statementRows(s *Session) [][]any {
	return rowsOf(s.Connection.Statements(), func(st Statement) []any {
		return []any{st.Name, st.Text, st.Made, oidsOf(st.Params), st.FromSQL}
	})
}

func oidsOf(list []*types.Type) []uint32 {
	oids := make([]uint32, len(list))
	for i, t := range list {
		oids[i] = t.OID
	}
	return oids
}

func cursorRows(s *Session) [][]any {
	return rowsOf(s.Connection.Cursors(), func(c Cursor) []any { return []any{c.Name, c.Text, c.Holdable, c.Binary, c.Scrolls, c.Made} })
}

func zoneRows(*Session) [][]any {
	now := time.Now()
	return rowsOf(value.ZoneNames(), func(name string) []any {
		local := now
		if zone, err := value.LoadZone(name); err == nil {
			local = now.In(zone)
		}
		abbreviation, offset := local.Zone()
		return []any{name, abbreviation, time.Duration(offset) * time.Second, local.IsDST()}
	})
}
