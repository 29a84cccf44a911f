import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Scanner;

/** For each JDBC URL on standard input, reads every column's metadata, and prints the count and the nanoseconds. */
final class Columns {
  private Columns() {}

  public static void main(String[] args) throws SQLException {
    try (Scanner urls = new Scanner(System.in)) {
      while (urls.hasNextLine()) {
        try (Connection connection = DriverManager.getConnection(urls.nextLine())) {
          long start = System.nanoTime();
          int count = 0;
          try (ResultSet columns = connection.getMetaData().getColumns(null, null, "%", "%")) {
            while (columns.next()) {
              count++;
            }
          }
          System.out.println(count + " " + (System.nanoTime() - start));
        }
      }
    }
  }
}
