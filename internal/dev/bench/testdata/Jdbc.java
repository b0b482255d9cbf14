import java.io.*;
import java.math.BigDecimal;
import java.sql.*;

/**
 * Does each line of its input through Hive's JDBC driver, and prints the rows and the nanoseconds.
 * Its arguments are "read" or "insert", and a URL.
 */
public class Jdbc {
  public static void main(String[] args) {
    try {
      serve(args[0].equals("insert"), args[1]);
    } catch (Exception e) {
      e.printStackTrace(System.out); // The parent does not read the other stream, which is full of Hive's warnings.
      System.exit(1);
    }
  }

  static void serve(boolean inserting, String url) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    try (Connection connection = DriverManager.getConnection(url, "hive", "hive")) {
      System.out.println("answer connected");
      for (String request; (request = in.readLine()) != null; ) {
        long start = System.nanoTime();
        long rows = inserting ? insert(connection, request.split("\t", -1)) : read(connection, request);
        System.out.println("answer " + rows + " " + (System.nanoTime() - start));
      }
    }
  }

  static long read(Connection connection, String query) throws SQLException {
    long rows = 0;
    try (Statement statement = connection.createStatement(); ResultSet result = statement.executeQuery(query)) {
      for (int columns = result.getMetaData().getColumnCount(); result.next(); rows++) {
        for (int i = 1; i <= columns; i++) {
          result.getObject(i);
        }
      }
    }
    return rows;
  }

  /** The fields are a table's name, and then the cells of orders, row after row. An empty note is NULL. */
  static long insert(Connection connection, String[] fields) throws SQLException {
    long rows = 0;
    String sql = "INSERT INTO " + fields[0] + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (int i = 1; i < fields.length; rows++) {
        insert.setLong(1, Long.parseLong(fields[i++]));
        insert.setInt(2, Integer.parseInt(fields[i++]));
        insert.setBigDecimal(3, new BigDecimal(fields[i++]));
        insert.setDouble(4, Double.parseDouble(fields[i++]));
        insert.setBoolean(5, Boolean.parseBoolean(fields[i++]));
        insert.setTimestamp(6, Timestamp.valueOf(fields[i++]));
        insert.setString(7, fields[i++]);
        String note = fields[i++];
        insert.setObject(8, note.isEmpty() ? null : note);
        insert.executeUpdate();
      }
    }
    return rows;
  }
}
