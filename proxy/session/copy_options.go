package session

import (
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/proxy/settings"
)

// copyFormat is COPY's options. Once checked, delimiter, quote and escape are one byte each.
type copyFormat struct {
	csv, binary, header            bool
	delimiter, null, quote, escape string
	quoteAll                       bool
	quoted                         []string
	given                          map[string]bool
}

func readCopyOptions(options []*pg.Node) (*copyFormat, error) {
	f := &copyFormat{given: map[string]bool{}}
	for _, node := range options {
		option := node.GetDefElem()
		if f.given[option.Defname] {
			return nil, sqlerr.New(pgerrcode.SyntaxError, "conflicting or redundant options").At(option.Location)
		}
		f.given[option.Defname] = true
		if err := f.read(option); err != nil {
			return nil, sqlerr.Locate(err, option.Location)
		}
	}
	f.applyDefaults()
	return f, f.check()
}

func (f *copyFormat) read(option *pg.DefElem) (err error) {
	text, err := optionText(option)
	switch option.Defname {
	case "format":
		f.csv, f.binary = text == "csv", text == "binary"
		if err == nil && !f.csv && !f.binary && text != "text" {
			err = sqlerr.New(pgerrcode.InvalidParameterValue, "COPY format %q not recognized", text)
		}
	case "delimiter":
		f.delimiter = text
	case "null":
		f.null = text
	case "quote":
		f.quote = text
	case "escape":
		f.escape = text
	case "encoding":
		if err == nil {
			err = settings.CheckEncoding(text)
		}
	case "freeze":
		_, err = optionFlag(option)
	case "header":
		if f.header, err = optionFlag(option); strings.EqualFold(text, "match") {
			err = sqlerr.Unsupported("HEADER MATCH in COPY TO")
		}
	case "force_quote":
		f.quoteAll, f.quoted, err = option.Arg.GetAStar() != nil, namesOf(option.Arg.GetList().GetItems()), nil
		if !f.quoteAll && len(f.quoted) == 0 {
			err = sqlerr.New(pgerrcode.InvalidParameterValue, `argument to option "force_quote" must be a list of column names`)
		}
	case "force_not_null", "force_null":
		err = sqlerr.Unsupported("%s in COPY TO", strings.ToUpper(option.Defname))
	default:
		err = sqlerr.New(pgerrcode.SyntaxError, "option %q not recognized", option.Defname)
	}
	return err
}

func (f *copyFormat) applyDefaults() {
	delimiter, null := "\t", `\N`
	if f.csv {
		delimiter, null = ",", ""
	}
	if !f.given["delimiter"] {
		f.delimiter = delimiter
	}
	if !f.given["null"] {
		f.null = null
	}
	if !f.given["quote"] {
		f.quote = `"`
	}
	if !f.given["escape"] {
		f.escape = f.quote
	}
}

// check refuses options under which the output could not be read back.
func (f *copyFormat) check() error {
	const syntax, invalid, unsupported = pgerrcode.SyntaxError, pgerrcode.InvalidParameterValue, pgerrcode.FeatureNotSupported
	for _, rule := range []struct {
		broken        bool
		code, message string
	}{
		{f.binary && (f.given["delimiter"] || f.given["null"]), syntax, "cannot specify DELIMITER or NULL in BINARY mode"},
		{len(f.delimiter) != 1, unsupported, "COPY delimiter must be a single one-byte character"},
		{strings.ContainsAny(f.delimiter+f.null, "\r\n"), invalid, "COPY delimiter and null cannot use newline or carriage return"},
		{!f.csv && strings.ContainsAny(f.delimiter, `\.abcdefghijklmnopqrstuvwxyz0123456789`), invalid,
			"COPY delimiter cannot be a backslash, a period, a digit or a lower-case letter"},
		{f.binary && f.header, unsupported, "cannot specify HEADER in BINARY mode"},
		{!f.csv && (f.given["quote"] || f.given["escape"] || f.given["force_quote"]), unsupported,
			"COPY quote, escape and force quote are available only in CSV mode"},
		{len(f.quote) != 1 || len(f.escape) != 1, unsupported, "COPY quote and escape must be single one-byte characters"},
		{f.csv && f.delimiter == f.quote, invalid, "COPY delimiter and quote must be different"},
		{strings.Contains(f.null, f.delimiter), unsupported, "COPY delimiter must not appear in the NULL specification"},
		{f.csv && strings.Contains(f.null, f.quote), unsupported, "CSV quote character must not appear in the NULL specification"},
	} {
		if rule.broken {
			return sqlerr.New(rule.code, "%s", rule.message)
		}
	}
	return nil
}
