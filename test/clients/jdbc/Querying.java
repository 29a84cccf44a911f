import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.UUID;

/** Statements, each kind on a connection of its own. */
final class Querying {
    private interface Scenario {
        void run(Connection connection) throws SQLException;
    }

    private Querying() {}

    static void run() {
        play("session", "currentSchema=datasets&options=-c%20statement_timeout=90s", Querying::session);
        play("ResultSetMetaData", "", Querying::describe);
        play("one statement ten times, the last five in binary", "", Querying::repeat);
        play("parameters", "", Querying::parameters);
        play("parameters in simple queries", "preferQueryMode=simple", Querying::parameters);
        play("fetch size", "", Querying::fetchInParts);
        play("autosave", "autosave=always&cleanupSavepoints=true", Querying::autosave);
        play("savepoints", "", Querying::savepoints);
        play("query timeout", "", Querying::timeout);
    }

    private static void play(String title, String parameters, Scenario scenario) {
        Transcript.section(title, () -> {
            try (Connection connection = Transcript.connect(parameters)) {
                scenario.run(connection);
            }
        });
    }

    private static void query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            Transcript.print(statement.executeQuery(sql));
        }
    }

    private static void session(Connection connection) throws SQLException {
        Transcript.print(connection.isValid(30), connection.getCatalog(), connection.getSchema());
        connection.setSchema("public");
        connection.setClientInfo("ApplicationName", "it's a report");
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        Transcript.print(connection.getSchema(), connection.getClientInfo("ApplicationName"), connection.getTransactionIsolation());
        query(connection, "SHOW statement_timeout");
        query(connection, "SELECT {fn ucase(name)} FROM datasets.customers WHERE signed_up > {d '2022-01-01'}");
    }

    private static void describe(Connection connection) throws SQLException {
        String sql = "SELECT e.*, c.region AS area, c.id + 1 FROM every_type e, customers c WHERE e.a_date = ? AND c.name LIKE ? LIMIT ?";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            ResultSetMetaData meta = statement.getMetaData();
            for (int i = 1; i <= meta.getColumnCount(); i++) {
                Transcript.print(meta.getColumnLabel(i), meta.getTableName(i), meta.getColumnTypeName(i), meta.getColumnType(i),
                        meta.getColumnClassName(i), meta.getPrecision(i), meta.getScale(i), meta.getColumnDisplaySize(i),
                        meta.isNullable(i), meta.isAutoIncrement(i), meta.isSigned(i));
            }
            ParameterMetaData parameters = statement.getParameterMetaData();
            for (int i = 1; i <= parameters.getParameterCount(); i++) {
                Transcript.print(i, parameters.getParameterTypeName(i));
            }
        }
    }

    private static void repeat(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM every_type WHERE id > ? ORDER BY id")) {
            for (int run = 0; run < 10; run++) {
                statement.setInt(1, run % 2);
                Transcript.print(statement.executeQuery());
            }
        }
    }

    private static void parameters(Connection connection) throws SQLException {
        String sql = """
                SELECT id FROM every_type
                WHERE a_boolean = ? AND a_bigint = ? AND a_double = ? AND a_numeric = ? AND a_text = ? AND a_date = ? AND a_timestamp = ?
                  AND a_timestamptz = ? AND a_uuid = ? AND a_bytea = ? AND an_integer = ANY(?) AND a_smallint IS DISTINCT FROM ?""";
        Object[] values = {
            true, 9007199254740993L, 0.1, new BigDecimal("12.345"), "plain", Date.valueOf("2024-02-29"),
            Timestamp.valueOf("2024-02-29 13:14:15.123456"), OffsetDateTime.parse("2024-07-01T10:00:00Z"),
            UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"), new byte[] {'a', 'b', 'c'},
            connection.createArrayOf("int4", new Integer[] {41, 42}),
        };
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.setNull(values.length + 1, Types.SMALLINT);
            Transcript.print(statement.executeQuery());
        }
    }

    private static void fetchInParts(Connection connection) throws SQLException {
        connection.setReadOnly(true);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(32);
            ResultSet orders = statement.executeQuery("SELECT * FROM orders ORDER BY id");
            orders.next();
            query(connection, "SELECT name FROM customers WHERE id = " + orders.getInt("customer_id"));
            Transcript.print(orders);
            statement.setMaxRows(3);
            Transcript.print(statement.executeQuery("SELECT id FROM orders ORDER BY id DESC"));
        }
        connection.commit();
    }

    private static void autosave(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        query(connection, "SELECT count(*) FROM orders");
        Transcript.printRefusal(() -> query(connection, "SELECT name::integer FROM customers"));
        Transcript.printRefusal(() -> query(connection, "SELECT * FROM nowhere"));
        query(connection, "SELECT count(*) FROM customers");
        connection.commit();
    }

    private static void savepoints(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        Savepoint start = connection.setSavepoint();
        Transcript.printRefusal(() -> query(connection, "SELECT 1 / (id - id) FROM customers"));
        Transcript.printRefusal(() -> query(connection, "SELECT 1"));
        connection.rollback(start);
        query(connection, "SELECT count(*) FROM customers");
        connection.rollback();
    }

    private static void timeout(Connection connection) throws SQLException {
        String endless = "SELECT count(*) FROM orders a, orders b, orders c, orders d, orders e WHERE (a.id + b.id + c.id + d.id + e.id) % 7 = 0";
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            Transcript.printRefusal(() -> statement.execute(endless));
        }
        query(connection, "SELECT count(*) FROM orders");
    }
}
