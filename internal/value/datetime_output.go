package value

import "strconv"

func appendPair(buf []byte, n int) []byte { return append(buf, '0'+byte(n)/10, '0'+byte(n)%10) }

func appendInfinity(buf []byte, negative bool) []byte {
	if negative {
		buf = append(buf, '-')
	}
	return append(buf, "infinity"...)
}

// appendCivil leaves the era, which comes last, to the caller.
func appendCivil(buf []byte, d Date) (out []byte, era string) {
	year, month, day := d.Civil()
	if year <= 0 {
		year, era = 1-year, " BC"
	}
	if year < 10000 {
		buf = appendPair(appendPair(buf, year/100), year%100)
	} else {
		buf = strconv.AppendInt(buf, int64(year), 10)
	}
	return appendPair(append(appendPair(append(buf, '-'), month), '-'), day), era
}

// AppendDate writes a date.
func AppendDate(buf []byte, d Date) []byte {
	if !d.IsFinite() {
		return appendInfinity(buf, d < 0)
	}
	buf, era := appendCivil(buf, d)
	return append(buf, era...)
}

// AppendTime writes a time.
func AppendTime(buf []byte, t Time) []byte { return appendClock(buf, uint64(t)) }

func appendClock(buf []byte, micros uint64) []byte {
	if hours := micros / Hour; hours < 100 {
		buf = appendPair(buf, int(hours))
	} else {
		buf = strconv.AppendUint(buf, hours, 10)
	}
	buf = appendPair(append(buf, ':'), int(micros/Minute%60))
	buf = appendPair(append(buf, ':'), int(micros/Second%60))
	return appendFraction(buf, int(micros%Second))
}

func appendFraction(buf []byte, micros int) []byte {
	if micros == 0 {
		return buf
	}
	buf = appendPair(appendPair(appendPair(append(buf, '.'), micros/10000), micros/100%100), micros%100)
	for buf[len(buf)-1] == '0' {
		buf = buf[:len(buf)-1]
	}
	return buf
}

func appendOffset(buf []byte, east int32) []byte {
	sign, seconds := byte('+'), magnitude(int64(east))
	if east < 0 {
		sign = '-'
	}
	buf = appendPadded(append(buf, sign), seconds/3600, 2)
	if seconds%3600 != 0 {
		buf = appendPair(append(buf, ':'), int(seconds/60%60))
	}
	if seconds%60 != 0 {
		buf = appendPair(append(buf, ':'), int(seconds%60))
	}
	return buf
}

// AppendTimestamp writes a timestamp.
func AppendTimestamp(buf []byte, t Timestamp) []byte {
	if !t.IsFinite() {
		return appendInfinity(buf, t < 0)
	}
	day, clock := t.Split()
	buf, era := appendCivil(buf, day)
	return append(AppendTime(append(buf, ' '), clock), era...)
}

// AppendTimestampTZ writes a timestamptz in the session's zone.
func AppendTimestampTZ(buf []byte, t Timestamp, env *Env) []byte {
	if !t.IsFinite() {
		return appendInfinity(buf, t < 0)
	}
	offset := Offset(t, env.Zone)
	day, clock := (t + Timestamp(offset)*Second).Split()
	buf, era := appendCivil(buf, day)
	return append(appendOffset(AppendTime(append(buf, ' '), clock), offset), era...)
}

// AppendInterval writes an interval in the session's style.
func AppendInterval(buf []byte, v Interval, env *Env) []byte {
	if env.IntervalStyle == "iso_8601" {
		return appendISOInterval(buf, v)
	}
	var previous int64
	part := func(n int64) {
		if previous != 0 {
			buf = append(buf, ' ')
		}
		if n < 0 {
			buf = append(buf, '-')
		} else if previous < 0 {
			buf = append(buf, '+')
		}
		previous = n
	}
	for i, n := range [...]int32{v.Months / 12, v.Months % 12, v.Days} {
		if n == 0 {
			continue
		}
		part(int64(n))
		buf = append(strconv.AppendUint(buf, magnitude(int64(n)), 10), [...]string{" year", " mon", " day"}[i]...)
		if n != 1 {
			buf = append(buf, 's')
		}
	}
	if v.Micros == 0 && previous != 0 {
		return buf
	}
	part(v.Micros)
	return appendClock(buf, magnitude(v.Micros))
}

func appendISOInterval(buf []byte, v Interval) []byte {
	if v == (Interval{}) {
		return append(buf, "PT0S"...)
	}
	buf = append(buf, 'P')
	for i, n := range [...]int64{int64(v.Months / 12), int64(v.Months % 12), int64(v.Days), v.Micros / Hour, v.Micros / Minute % 60} {
		if i == 3 && v.Micros != 0 {
			buf = append(buf, 'T')
		}
		if n != 0 {
			buf = append(strconv.AppendInt(buf, n, 10), "YMDHM"[i])
		}
	}
	micros := v.Micros % Minute
	if micros == 0 {
		return buf
	}
	if micros < 0 {
		buf, micros = append(buf, '-'), -micros
	}
	return append(appendFraction(strconv.AppendInt(buf, micros/Second, 10), int(micros%Second)), 'S')
}
