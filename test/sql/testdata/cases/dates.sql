-- case: arithmetic
SELECT day + 1, 7 + day, day - 365, day - date '2000-01-01', day + span, day - span, day + t, day + tt, day + interval '1 month', day - interval '1 year' FROM moments;
SELECT ts + span, ts - span, span + ts, tz + span, tz - span, ts - day, tz - ts, ts - timestamp '2024-01-01', t + span, t - time '12:00', tt + span FROM moments;
SELECT -span, span * 2, span * 1.5, span / 7, id * interval '1 day', span + span, span - interval '1 day', justify_days(span), justify_hours(span), justify_interval(span) FROM moments;
SELECT span = '1 month', span > '1 day', span < '24 hours', span BETWEEN '-2 days' AND '30 days', t < '12:00', tt = '11:45:30+00', tt < '12:00+00' FROM moments;
SELECT age(ts, day), age(tz, '2000-03-31'), age(day, '1990-05-31'), age(day) > '1 day', (day, span) OVERLAPS (date '2024-01-01', date '2024-06-01') FROM moments;
SELECT day + 1, ts + interval '1 day', isfinite(day), isfinite(tz), day > '2024-01-01', ts = day FROM extremes;
SELECT day - 1, ts - interval '1 year', (day - 400)::text, extract(year FROM day - 1) FROM extremes WHERE id = 2;
SELECT id FROM sales WHERE sold > now() - interval '100 years' AND sold::date < current_date + 36500 AND sold BETWEEN '2024-01-05' AND '2024-03-31';

-- case: fields
SELECT extract(year FROM day), extract(quarter FROM day), extract(month FROM day), extract(week FROM day), extract(day FROM day), extract(dow FROM day), extract(isodow FROM day),
  extract(doy FROM day), extract(isoyear FROM day), extract(epoch FROM day), extract(decade FROM day), extract(century FROM day), extract(millennium FROM day), extract(julian FROM day) FROM moments;
SELECT extract(hour FROM ts), extract(minute FROM ts), extract(second FROM ts), extract(milliseconds FROM ts), extract(microseconds FROM ts), extract(epoch FROM ts), extract(epoch FROM tz), extract(timezone FROM tz) FROM moments;
SELECT extract(year FROM span), extract(month FROM span), extract(day FROM span), extract(hour FROM span), extract(second FROM span), extract(epoch FROM span), extract(epoch FROM t), extract(timezone_hour FROM tt) FROM moments;
SELECT date_part('year', day), date_part('hour', day), date_part('second', ts), date_part('epoch', tz), date_part('DOW', tz), date_part(unit, ts), date_part('days', span) FROM moments;
SELECT extract(year FROM ts)::text, extract(second FROM ts)::text, extract(epoch FROM ts)::text, extract(year FROM day) || '-Q' || extract(quarter FROM day), extract(year FROM day)::int / 10, extract(year FROM day) * 100 + extract(month FROM day) FROM moments;
SELECT extract(epoch FROM ts - day) / 3600, extract(year FROM age(ts, day)), (extract(epoch FROM tz) * 1000)::bigint FROM moments;
SELECT extract(epoch FROM ts), extract(year FROM day), extract(month FROM ts), date_part('year', tz), date_part('epoch', ts), extract(dow FROM day), extract(doy FROM tz), extract(week FROM ts) FROM extremes;

-- case: truncation
SELECT date_trunc('year', ts), date_trunc('quarter', tz), date_trunc('month', day), date_trunc('week', ts), date_trunc('day', tz), date_trunc('hour', ts), date_trunc('minute', ts), date_trunc('second', ts) FROM moments;
SELECT date_trunc('decade', ts), date_trunc('century', ts), date_trunc('milliseconds', ts), date_trunc(unit, ts), date_trunc('hour', span), date_trunc('day', tz, zone), date_trunc('MONTH', ts)::date FROM moments;
SELECT date_trunc('month', ts), date_trunc('week', tz), date_trunc('second', ts), date_trunc('year', day) FROM extremes;
SELECT date_bin('15 minutes', ts, '2001-01-01'), date_bin('7 days', tz, '2024-01-01') FROM moments;

-- case: construction and formats
SELECT make_date(2020 + id, id, 28), make_time(id, 5, 6.5), make_timestamp(2024, id, 1, 2, 3, 4.5), make_timestamptz(2024, id, 1, 2, 3, 4, 'Asia/Tokyo'), make_interval(days => id, mins => 5), to_timestamp(id * 1e8), (id || ' days')::interval FROM moments;
SELECT to_char(ts, 'YYYY-MM-DD HH24:MI:SS.US'), to_char(day, 'FMDay, FMDDth FMMonth YYYY'), to_char(tz, 'Dy Mon DD HH12:MI AM TZ OF'), to_char(day, 'IYYY-"W"IW-ID Q DDD J'), to_char(span, 'DD HH24:MI'), to_char(t, 'HH24MI') FROM moments;
SELECT to_date(to_char(day, 'DD/MM/YYYY'), 'DD/MM/YYYY'), to_timestamp(to_char(ts, 'YYYYMMDD HH24MI'), 'YYYYMMDD HH24MI'), to_date(id || ' Mar 24', 'DD Mon YY') FROM moments;
SELECT tz AT TIME ZONE zone, ts AT TIME ZONE zone, tz AT TIME ZONE 'PST', ts AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Paris', tz AT TIME ZONE interval '-03:30', tz AT TIME ZONE '+02', tt AT TIME ZONE 'UTC', day AT TIME ZONE 'Asia/Tokyo' FROM moments;

-- case: session zone
-- setup: SET TimeZone = 'America/New_York'
SELECT tz, tz::text, tz::date, tz::timestamp, ts::timestamptz, day::timestamptz, tz::time, to_json(tz), ARRAY[tz], to_char(tz, 'HH24 TZ'), concat(tz) FROM moments;
SELECT tz + interval '1 day', tz - interval '24 hours', tz + span, tz - ts, age(tz, ts), date_trunc('day', tz), date_trunc('month', day), extract(hour FROM tz), extract(timezone FROM tz), extract(year FROM tz) FROM moments;
SELECT id, tz > '2024-03-10 03:00', tz = ts, tz > day, ts < tz, tz IN (ts, day), coalesce(ts, tz), tz IS DISTINCT FROM ts, tz::date = ANY (ARRAY[day]), ts = ANY (ARRAY[tz]) FROM moments;
SELECT id, ts IN (SELECT ts::timestamptz FROM moments), ts IS NOT DISTINCT FROM ts::timestamptz, nullif(ts, ts::timestamptz) FROM moments;
SELECT g FROM moments, generate_series(tz - interval '1 day', tz + interval '1 day', '1 day') g WHERE id = 2;

-- case: session styles
-- setup: SET DateStyle = 'ISO, DMY'; SET IntervalStyle = 'iso_8601'; SET extra_float_digits = 0
SELECT span, span::text, date '01/02/2024', ('0' || id || '/02/2024')::date, id / 3::float8, (id / 3::float8)::text FROM moments;

-- case: range of days in a zone
-- setup: SET TimeZone = 'America/New_York'
SELECT id, count(*) OVER (ORDER BY tz RANGE '1 day' PRECEDING) FROM (SELECT id, timestamptz '2024-03-09 12:00' + (id - 1) * interval '24 hours' AS tz FROM moments) x;

-- case: infinite epoch
SELECT extract(epoch FROM ts) + 1 FROM extremes;

-- case: errors
-- fails
SELECT day + day FROM moments;
SELECT ts + 1 FROM moments;
SELECT extract(hour FROM day) FROM moments;
SELECT extract(fortnight FROM ts) FROM moments;
SELECT date_trunc('fortnight', ts) FROM moments;
SELECT ts AT TIME ZONE 'Nowhere/Land' FROM moments;
SELECT make_date(2023, 2, 28 + id) FROM moments;
SELECT to_date(zone, 'YYYY-MM-DD') FROM moments;
SELECT span / (id - 1) FROM moments;
SELECT day - day FROM extremes;
SELECT ts - ts FROM extremes;
SELECT day + 2147483647 FROM moments;
SELECT ts + interval '300000 years' FROM moments;
SELECT day - 3000000 FROM moments;
