package pgcatalog

import (
	"slices"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/value"
)

var processStart = time.Now()

// aboutSession are the functions that describe the connection and the server.
func aboutSession() library {
	return library{
		"current_setting": func(c call) (any, error) {
			text, err := c.Connection.Setting(c.text(0))
			if err != nil && c.flag(1) {
				return nil, nil
			}
			return text, err
		},
		"pg_show_all_settings":                      asFunction("pg_settings"),
		"pg_timezone_names":                         asFunction("pg_timezone_names"),
		"current_query":                             sure(currentQuery),
		"getdatabaseencoding":                       always("UTF8"),
		"pg_client_encoding":                        func(c call) (any, error) { return c.Connection.Setting("client_encoding") },
		"pg_postmaster_start_time":                  always(processStart),
		"pg_my_temp_schema pg_trigger_depth":        always(0),
		"pg_is_other_temp_schema pg_is_in_recovery": always(false),
		"pg_blocking_pids":                          always(value.Array{}),
		// A session can hold no lock and listen on no channel.
		"pg_advisory_unlock_all": always(""),
		"pg_listening_channels":  always(nil),
	}
}

// actions are the functions that change something.
var actions = library{
	"set_config": func(c call) (any, error) {
		if c.args[0] == nil {
			return nil, sqlerr.New(pgerrcode.NullValueNotAllowedDataException, "SET requires parameter name")
		}
		text, given := c.args[1].(string)
		return c.Connection.SetSetting(c.text(0), either(given, text, c.Connection.Reset(c.text(0))), c.flag(2))
	},
	"pg_cancel_backend":    sure(func(c call) any { return c.Connection.Signal(int32(c.int(0)), false) }),
	"pg_terminate_backend": sure(func(c call) any { return c.Connection.Signal(int32(c.int(0)), true) }),
}

// asFunction returns the rows of a live relation.
func asFunction(name string) function {
	return sure(func(c call) any {
		relation := system().byName[qualified{pgCatalog, name}]
		source := sources()[relation]
		return records(rowsOf(source.live(c.Session), func(given []any) (row []any) {
			for _, column := range relation.Columns {
				if i := slices.Index(source.columns, column); i >= 0 {
					row = append(row, given[i])
				} else {
					row = append(row, source.constant(c.Session, column))
				}
			}
			return row
		}))
	})
}

func currentQuery(c call) any {
	for _, peer := range c.Connection.Peers() {
		if peer.PID == c.Connection.ProcessID() {
			return peer.Query
		}
	}
	return nil
}
