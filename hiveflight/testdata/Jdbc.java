import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Uses the bridge through Arrow's Flight SQL JDBC driver, and fails at the first wrong answer. */
public class Jdbc {
  record Column(String name, int type, Object value) {}

  static final List<Column> SCALARS = List.of(
      new Column("id", Types.INTEGER, 1),
      new Column("yes?", Types.BOOLEAN, true),
      new Column("ti ny", Types.TINYINT, (byte) -128),
      new Column("sm\"all", Types.SMALLINT, (short) 32767),
      new Column("b`ig", Types.BIGINT, Long.MAX_VALUE),
      new Column("x+y", Types.FLOAT, 0.1f),
      new Column("größe", Types.DOUBLE, Double.MAX_VALUE),
      new Column("select", Types.DECIMAL, new BigDecimal("1234567890123456789012345678.0123456789")),
      new Column("it's", Types.VARCHAR, "O'Neil \\ \"x\"\n${y} 雪"),
      new Column("v", Types.VARCHAR, "abcde"),
      new Column("c", Types.VARCHAR, "abc"),
      new Column("bin", Types.VARBINARY, new byte[] {0, -1, '\''}),
      new Column("date", Types.DATE, Date.valueOf("1900-02-28")),
      new Column("timestamp", Types.TIMESTAMP, Timestamp.valueOf("2024-02-29 23:59:59.123")));

  interface Action {
    void run() throws Exception;
  }

  public static void main(String[] args) throws Exception {
    String own = url(args[0]), shared = url(args[1]), token = args[2], database = args[3];
    fails("rejected", () -> DriverManager.getConnection(own, "ann", "wrong"));
    try (Connection ann = DriverManager.getConnection(own, "ann", "hive")) {
      same(rows(ann.createStatement().executeQuery("SELECT logged_in_user() AS u"), "u"), List.of("ann"));
      askEverything(ann.getMetaData());
      browse(ann.getMetaData(), database);
      query(ann, database);
      write(ann);
      cancel(ann, args[4], Path.of(args[5]));
    }
    fails("token is wrong", () -> DriverManager.getConnection(shared + "&token=wrong"));
    try (Connection first = DriverManager.getConnection(shared + "&token=" + token);
        Connection second = DriverManager.getConnection(shared, "anyone", token)) {
      first.createStatement().execute("USE \"default\"");
      same(rows(first.createStatement().executeQuery("SELECT current_database() AS d"), "d"), List.of("default"));
      same(rows(second.createStatement().executeQuery("SELECT current_database() AS d"), "d"), List.of(database));
      same(first.getMetaData().isReadOnly(), true);
      fails("read-only", () -> second.createStatement().execute("DROP TABLE \"order\""));
    }
    System.out.println("all checks passed");
  }

  static String url(String address) {
    return "jdbc:arrow-flight-sql://" + address + "?useEncryption=false";
  }

  /** The driver casts each item of SqlInfo, so one that is missing or of another type throws. */
  static void askEverything(DatabaseMetaData meta) throws Exception {
    for (Method method : meta.getClass().getDeclaredMethods()) {
      if (method.getParameterCount() == 0 && java.lang.reflect.Modifier.isPublic(method.getModifiers())) {
        try {
          if (method.invoke(meta) instanceof ResultSet result) {
            result.close();
          }
        } catch (InvocationTargetException e) {
          throw new AssertionError(method.getName(), e.getCause());
        }
      }
    }
    same(meta.getDatabaseProductName(), "Apache Hive");
    same(meta.getIdentifierQuoteString(), "\"");
    same(meta.getSearchStringEscape(), "\\");
    same(meta.getSQLKeywords().contains("TABLESAMPLE") || meta.getSQLKeywords().contains("MACRO"), true);
    same(meta.supportsFullOuterJoins(), true);
    same(meta.supportsLikeEscapeClause(), true);
    same(meta.supportsConvert(Types.VARCHAR, Types.DATE), true);
    same(meta.supportsConvert(Types.DATE, Types.INTEGER), false);
    same(meta.getStringFunctions().contains("UCASE"), true);
    same(meta.supportsTransactions(), false);
    same(meta.supportsResultSetType(ResultSet.TYPE_FORWARD_ONLY), true);
    same(meta.supportsResultSetType(ResultSet.TYPE_SCROLL_SENSITIVE), false);
  }

  static void browse(DatabaseMetaData meta, String database) throws Exception {
    same(rows(meta.getCatalogs(), "TABLE_CAT"), List.of());
    same(rows(meta.getSchemas(null, database), "TABLE_SCHEM"), List.of(database));
    same(rows(meta.getTables(null, database, "%", null), "TABLE_NAME", "TABLE_TYPE"),
        List.of("2024_lines|TABLE", "2024xlines|VIEW", "order|TABLE"));
    same(rows(meta.getTables(null, database, "2024\\_lines", null), "TABLE_NAME"), List.of("2024_lines"));
    same(rows(meta.getTables(null, database, null, new String[] {"VIEW"}), "TABLE_NAME"), List.of("2024xlines"));
    same(rows(meta.getColumns(null, database, "order", null), "COLUMN_NAME", "DATA_TYPE").subList(0, SCALARS.size()),
        SCALARS.stream().map(c -> c.name + "|" + c.type).toList());
    same(rows(meta.getColumns(null, database, "order", "select"), "TYPE_NAME", "COLUMN_SIZE", "DECIMAL_DIGITS", "REMARKS"),
        List.of("DECIMAL|38|10|money"));
    same(rows(meta.getPrimaryKeys(null, database, "order"), "COLUMN_NAME", "PK_NAME"), List.of("id|order_key"));
    List<String> key = List.of("order|id|2024_lines|order id");
    String[] parts = {"PKTABLE_NAME", "PKCOLUMN_NAME", "FKTABLE_NAME", "FKCOLUMN_NAME"};
    same(rows(meta.getImportedKeys(null, database, "2024_lines"), parts), key);
    same(rows(meta.getExportedKeys(null, database, "order"), parts), key);
    same(rows(meta.getCrossReference(null, database, "order", null, database, "2024_lines"), parts), key);
  }

  static void query(Connection connection, String database) throws Exception {
    String tests = String.join(" AND ", SCALARS.stream().map(c -> quoted(c.name) + " = ?").toList());
    try (PreparedStatement find = connection.prepareStatement("SELECT * FROM \"order\" WHERE " + tests + " LIMIT ?")) {
      same(find.getMetaData().getColumnLabel(7), "größe");
      bindScalars(find);
      find.setInt(SCALARS.size() + 1, 5);
      ResultSet found = find.executeQuery();
      checkScalars(found);
      same(found.getArray("list").getArray(), new Object[] {1, 2});
      same(found.getObject("pairs").toString(), "{\"k\\\"\":5}");
      same(((java.util.Map<?, ?>) found.getObject("nested")).get("s").toString(), "a,b");
      same(found.next(), false);
    }
    try (PreparedStatement find = connection.prepareStatement("SELECT * FROM \"order\" WHERE id > ?")) {
      find.setLong(1, (1L << 32) - 5);
      same(find.executeQuery().next(), false);
      find.setInt(1, 1);
      ResultSet found = find.executeQuery();
      same(found.next(), true);
      for (int i = 2; i <= found.getMetaData().getColumnCount(); i++) {
        same(found.getObject(i), null);
      }
    }
    try (PreparedStatement find = connection.prepareStatement("SELECT {fn UCASE(" + database + ".\"order\".v)} AS \"V\" FROM "
        + database + ".\"order\" WHERE \"it's\" LIKE ? ESCAPE '!' AND \"date\" = {d '1900-02-28'} FETCH FIRST ? ROWS ONLY")) {
      find.setString(1, "O'Neil \\%");
      find.setInt(2, 1);
      same(rows(find.executeQuery(), "V"), List.of("ABCDE"));
    }
    try (Statement statement = connection.createStatement()) {
      ResultSet found = statement.executeQuery("SELECT id AS \"Sum of Sales\" FROM \"order\"");
      same(found.getMetaData().getColumnLabel(1), "Sum of Sales");
      fails("Table not found", () -> statement.executeQuery("SELECT * FROM missing"));
    }
  }

  static void write(Connection connection) throws Exception {
    String names = String.join(", ", SCALARS.stream().map(c -> quoted(c.name)).toList());
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE copied STORED AS ORC AS SELECT " + names + " FROM \"order\" WHERE false");
      try (PreparedStatement insert = connection.prepareStatement(
          "INSERT INTO copied VALUES (?" + ", ?".repeat(SCALARS.size() - 1) + ")")) {
        bindScalars(insert);
        same(insert.executeUpdate(), 1);
        checkScalars(statement.executeQuery("SELECT * FROM copied"));
        insert.addBatch();
        insert.addBatch();
        same(Arrays.stream(insert.executeBatch()).sum(), 2);
        insert.setInt(3, 128);
        fails("does not fit", insert::executeUpdate);
      }
      statement.execute("INSERT INTO copied (id) VALUES (2)");
      same(rows(statement.executeQuery("SELECT id FROM copied"), "id").stream().sorted().toList(), List.of("1", "1", "1", "2"));
      statement.execute("DROP TABLE copied");
    }
  }

  static void cancel(Connection connection, String slowQuery, Path running) throws Exception {
    Statement statement = connection.createStatement();
    Thread canceller = new Thread(() -> {
      try {
        while (!Files.exists(running)) {
          Thread.sleep(20);
        }
        statement.cancel();
      } catch (InterruptedException | SQLException e) {
        e.printStackTrace();
      }
    });
    canceller.setDaemon(true);
    canceller.start();
    fails("cancel", () -> statement.executeQuery(slowQuery).next());
    same(rows(connection.createStatement().executeQuery("SELECT 1 AS n"), "n"), List.of("1"));
  }

  static void bindScalars(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < SCALARS.size(); i++) {
      statement.setObject(i + 1, SCALARS.get(i).value);
    }
  }

  static void checkScalars(ResultSet row) throws SQLException {
    same(row.next(), true);
    for (Column column : SCALARS) {
      same(row.getObject(column.name), column.value);
    }
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns some columns of each row, between bars. */
  static List<String> rows(ResultSet result, String... columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (result) {
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (String column : columns) {
          cells.add(result.getString(column));
        }
        rows.add(String.join("|", cells));
      }
    }
    return rows;
  }

  static void same(Object got, Object want) {
    if (!Objects.deepEquals(got, want)) {
      throw new AssertionError("got, want: " + Arrays.deepToString(new Object[] {got, want}));
    }
  }

  static void fails(String words, Action action) {
    try {
      action.run();
    } catch (Exception e) {
      if (!e.toString().toLowerCase().contains(words.toLowerCase())) {
        throw new AssertionError("want " + words, e);
      }
      return;
    }
    throw new AssertionError("no error, want " + words);
  }
}
