package value

import (
	_ "embed"
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must work on a machine without them

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

// zoneList names the entries of Go's lib/time/zoneinfo.zip, which the time package cannot list.
//
//go:embed zones.txt
var zoneList string

// ZoneNames lists the IANA zones.
func ZoneNames() []string { return strings.Fields(zoneList) }

var namedZones = sync.OnceValue(func() map[string]func() (*time.Location, error) {
	byName := map[string]func() (*time.Location, error){}
	for _, name := range ZoneNames() {
		byName[strings.ToLower(name)] = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
	}
	return byName
})

// abbreviations are the common ones, by minutes east of UTC.
var abbreviations = func() map[string]*time.Location {
	byName := map[string]*time.Location{}
	for minutes, names := range map[int]string{
		-600: "hst", -540: "akst", -480: "pst akdt", -420: "mst pdt", -360: "cst mdt", -300: "est cdt cot pet", -240: "ast edt bot",
		-210: "nst", -180: "adt brt uyt", -150: "ndt", -120: "brst", 0: "utc ut uct gmt z zulu wet", 60: "cet met mez bst wat",
		120: "cest mest mesz eet sast ist", 180: "eest eat idt fet msk", 240: "msd mut", 300: "pkt uzt", 345: "npt", 360: "bdt",
		420: "ict", 480: "hkt sgt myt pht awst cct", 540: "jst kst", 570: "acst", 600: "aest", 630: "acdt", 660: "aedt",
		720: "nzst nzt fjt", 780: "nzdt",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = time.FixedZone(strings.ToUpper(name), minutes*60)
		}
	}
	return byName
}()

// LoadZone reads a zone as SET TIME ZONE does.
func LoadZone(name string) (*time.Location, error) {
	if hours, err := strconv.ParseFloat(name, 64); err == nil && math.Abs(hours) < maxPOSIXHours {
		east := int32(hours * 3600)
		west := appendOffset(nil, -east)
		if east == 0 {
			west[0] = '-'
		}
		name = "<" + string(appendOffset(nil, east)) + ">" + string(west)
	}
	if zone := findZone(name); zone != nil {
		return zone, nil
	}
	return nil, sqlerr.New(pgerrcode.InvalidParameterValue, `invalid value for parameter "TimeZone": "%s"`, name)
}

// LookupZone reads a zone as AT TIME ZONE does: an abbreviation comes first, and a bare number counts westward.
func LookupZone(name string) (*time.Location, error) {
	zone := abbreviations[strings.ToLower(name)]
	if zone == nil {
		zone = findZone(name)
	}
	if zone == nil {
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, `time zone "%s" not recognized`, name)
	}
	return zone, nil
}

func findZone(name string) *time.Location {
	if load := namedZones()[strings.ToLower(name)]; load != nil {
		zone, _ := load()
		return zone
	}
	return posixZone(strings.ToUpper(name))
}

const maxPOSIXHours = 168

var posixForm = regexp.MustCompile(`^([A-Z_/]{0,64}|<[-+:\w]{0,64}>)([-+]?)(\d{1,3})(?::([0-5]?\d))?(?::([0-5]?\d))?` +
	`(?:([A-Z]{3,64})((?:,M\d\d?\.[1-5]\.[0-6](?:/\d\d?)?){2})?)?$`)

// posixZone hands the zone to the time package as a TZif file, whose footer takes POSIX rules.
func posixZone(name string) *time.Location {
	match := posixForm.FindStringSubmatch(name)
	if match == nil || number(match[3]) >= maxPOSIXHours {
		return nil
	}
	label, east := strings.Trim(match[1], "<>")+"\x00", number(match[3])*3600+number(match[4])*60+number(match[5])
	if match[2] != "-" {
		east = -east
	}
	block := append([]byte("TZif2"), make([]byte, 15+4*4)...)
	for _, n := range []int{1, len(label), east} {
		block = binary.BigEndian.AppendUint32(block, uint32(n))
	}
	file := strings.Repeat(string(block)+"\x00\x00"+label, 2)
	if match[6] != "" {
		file += "\n" + name + "\n"
	}
	zone, _ := time.LoadLocationFromTZData(name, []byte(file))
	return zone
}

// number reads digits. It is 0 for none, and the largest int for too many.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Offset is the seconds east of UTC that a zone keeps at an instant.
func Offset(t Timestamp, zone *time.Location) int32 {
	if zone == time.UTC {
		return 0
	}
	_, offset := time.UnixMicro(int64(t)).In(zone).Zone()
	return int32(offset)
}

// Local is what a zone's clocks show at an instant.
func Local(t Timestamp, zone *time.Location) Timestamp {
	if !t.IsFinite() {
		return t
	}
	return t + Timestamp(Offset(t, zone))*Second
}

// Instant is when a zone's clocks show local. A skipped time takes the offset from before
// the change, and a repeated time the one from after.
func Instant(local Timestamp, zone *time.Location) Timestamp {
	if !local.IsFinite() {
		return local
	}
	offset := Offset(local-Day, zone)
	if after := Offset(local+Day, zone); after != offset && Offset(local-Timestamp(after)*Second, zone) == after {
		offset = after
	}
	return local - Timestamp(offset)*Second
}
