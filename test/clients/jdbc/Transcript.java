import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Prints what pgJDBC gets from the server that the PG* variables name. */
final class Transcript {
    static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    private static boolean failed;

    interface Step {
        void run() throws SQLException;
    }

    interface Query {
        ResultSet run() throws SQLException;
    }

    private Transcript() {}

    public static void main(String[] args) throws SQLException {
        try (Connection connection = connect("")) {
            Browsing.run(connection.getMetaData());
        }
        Querying.run();
        System.exit(failed ? 1 : 0);
    }

    static Connection connect(String parameters) throws SQLException {
        String url = "jdbc:postgresql://%s:%s/%s?%s"
                .formatted(System.getenv("PGHOST"), System.getenv("PGPORT"), System.getenv("PGDATABASE"), parameters);
        return DriverManager.getConnection(url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"));
    }

    /** A step that fails does not stop the rest, so that one run shows every fault. */
    static void section(String title, Step step) {
        OUT.println("## " + title);
        try {
            step.run();
        } catch (SQLException e) {
            OUT.println("unexpected " + e.getSQLState() + ": " + e.getMessage());
            failed = true;
        }
    }

    static void list(String title, Query query) {
        section(title, () -> print(query.run()));
    }

    static void printRefusal(Step step) throws SQLException {
        try {
            step.run();
        } catch (SQLException e) {
            OUT.println("refused with " + e.getSQLState());
            return;
        }
        throw new SQLException("the step succeeded");
    }

    static void print(Object... values) {
        StringJoiner line = new StringJoiner("|");
        for (Object value : values) {
            line.add(String.valueOf(value));
        }
        OUT.println(line);
    }

    static void print(ResultSet rows) throws SQLException {
        try (rows) {
            ResultSetMetaData columns = rows.getMetaData();
            List<Object> labels = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                labels.add(columns.getColumnLabel(i));
            }
            print(labels.toArray());
            while (rows.next()) {
                Object[] values = new Object[labels.size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = readable(rows.getObject(i + 1));
                }
                print(values);
            }
        }
    }

    private static Object readable(Object value) throws SQLException {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Array array) {
            return Arrays.deepToString((Object[]) array.getArray());
        }
        return value;
    }
}
