-- case: values
SELECT id, mood, few, counted, flag FROM things;
SELECT id, huge FROM things;
SELECT id, amount, loose, price, ratio, whole FROM things;
SELECT id, doc, code, label, nocase, u FROM things;
SELECT id, day, stamp FROM things;
SELECT id, shown, shown_day, shown_float, shown_flag FROM things;
SELECT id, moods, counts, pair, words FROM bags;
SELECT id, doc, fine FROM bags;
SELECT id, nested FROM bags;

-- case: behaviour of the declared type
SELECT id FROM things ORDER BY mood, id;
SELECT id FROM things ORDER BY shown, id;
SELECT id FROM things ORDER BY counted, id;
SELECT id FROM things ORDER BY nocase, id;
SELECT id, mood = 'absent', mood > 'g', nocase = 'abc', nocase IN ('abc', 'abd'), nocase LIKE 'a%', code = 'ab', day = '2024-02-29', amount = 1.01, whole = 3 FROM things;
SELECT count(DISTINCT nocase), count(DISTINCT day), max(mood), max(nocase), sum(few), sum(amount), sum(counted), avg(whole) FROM things;
SELECT a.id, b.id FROM things a JOIN things b USING (nocase);
SELECT few - 300, few * few, -id, id / 2, counted / 4, doc -> 'a' FROM things;
SELECT id, 'abc' = ANY (words), 'sad' = ANY (moods), counts[2] + 100, pair[1] / 4 FROM bags;

-- case: a column that is not read cannot fail
SELECT count(*) FROM bags;
SELECT broken FROM bags WHERE id = 1;

-- case: a value that does not convert
-- fails
SELECT broken FROM bags;
