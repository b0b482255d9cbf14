import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.StringJoiner;

/**
 * Runs statements on an Apache Derby in memory. A line of input is a statement and its arguments,
 * and a line of output the rows of one: commas between the texts, which are in Base64, and a
 * semicolon after each row.
 */
public class Derby {
  public static void main(String[] args) throws Exception {
    java.util.TimeZone.setDefault(java.util.TimeZone.getTimeZone("UTC"));
    System.setProperty("derby.system.home", args[0]);
    Class.forName("org.apache.derby.jdbc.EmbeddedDriver").getConstructor().newInstance();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (Connection connection = DriverManager.getConnection("jdbc:derby:memory:judge;create=true")) {
      for (String line; (line = in.readLine()) != null; ) {
        String[] texts = line.split(",", -1);
        try (PreparedStatement statement = connection.prepareStatement(decode(texts[0]))) {
          for (int i = 1; i < texts.length; i++) {
            statement.setString(i, decode(texts[i]));
          }
          System.out.println(statement.execute() ? rows(statement.getResultSet()) : "");
        } catch (SQLException e) {
          throw new SQLException(e.getMessage() + " in " + decode(texts[0]));
        }
      }
    }
  }

  static String rows(ResultSet result) throws SQLException {
    StringBuilder all = new StringBuilder();
    while (result.next()) {
      StringJoiner row = new StringJoiner(",", "", ";");
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        Object cell = result.getObject(i);
        byte[] bytes = cell instanceof byte[] ? (byte[]) cell
            : (cell == null ? "NULL" : cell.toString()).getBytes(StandardCharsets.UTF_8);
        row.add(Base64.getEncoder().encodeToString(bytes));
      }
      all.append(row);
    }
    return all.toString();
  }

  static String decode(String text) {
    return new String(Base64.getDecoder().decode(text), StandardCharsets.UTF_8);
  }
}
