CREATE FUNCTION from_hex(text) RETURNS bytea RETURN decode($1, 'hex');
