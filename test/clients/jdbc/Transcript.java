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
import java.util.stream.Collectors;

/** Prints what pgJDBC gets from the server that the PG* variables name. */
final class Transcript {
    private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);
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
        OUT.println(line(values));
    }

    static void print(ResultSet rows) throws SQLException {
        lines(rows).forEach(OUT::println);
    }

    /** The labels of the columns, then the rows. */
    static List<String> lines(ResultSet rows) throws SQLException {
        try (rows) {
            ResultSetMetaData columns = rows.getMetaData();
            Object[] cells = new Object[columns.getColumnCount()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = columns.getColumnLabel(i + 1);
            }
            List<String> lines = new ArrayList<>(List.of(line(cells)));
            while (rows.next()) {
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = readable(rows.getObject(i + 1));
                }
                lines.add(line(cells));
            }
            return lines;
        }
    }

    private static String line(Object[] cells) {
        return Arrays.stream(cells).map(String::valueOf).collect(Collectors.joining("|"));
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
