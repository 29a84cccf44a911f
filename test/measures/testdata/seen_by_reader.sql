DELETE FROM books WHERE shelf <> 'open';
UPDATE authors SET name = 'anonymous';
ALTER TABLE authors DROP royalty;
