tables:
  notes: {format: text, columns: [id int, body string]}
  facts: {format: orc, columns: [id bigint, n int]}
  sales: {format: orc, columns: [n int], keys: [day date]}
cases:
  - name: dates and times are typed literals
    dialect: ansi
    statements:
      - SELECT {d '2024-01-05'}, {ts '2024-01-05 01:02:03.500'}
      - SELECT{D'2024-1-5'},{ /* a */ Ts '2024-01-05 01:02:03.5' }
    sent: SELECT DATE '2024-01-05', TIMESTAMP '2024-01-05 01:02:03.5'
  - name: a date may be bound
    dialect: ansi
    statements: ["SELECT {d ?}, {d ?}, {ts ?}, {ts ?}"]
    arguments: ["2024-01-05", !time 2024-01-06T00:00:00Z, !date 2024-01-07, null]
    sent: SELECT DATE '2024-01-05', DATE '2024-01-06', TIMESTAMP '2024-01-07 00:00:00', CAST(NULL AS TIMESTAMP)
  - name: a day that does not exist
    dialect: ansi
    unchecked: true
    statements:
      - SELECT {d '2023-02-29'}
      - SELECT {d '2024-01-05 00:00:00'}
      - SELECT {d ''}
      - SELECT {ts '2024-04-31 00:00:00'}
      - SELECT {ts '2024-01-05 24:00:00'}
      - SELECT {ts '2024-01-05 00:00:00.1234567891'}
      - ALTER TABLE sales ADD PARTITION (day = {d '2024-13-01'})
    refused: that exists
  - name: a bound day that does not exist
    dialect: ansi
    statements: ["SELECT {d ?}", "SELECT {ts ?}"]
    arguments: ["2024-02-30"]
    refused: "argument 1: {"
  - name: a day that Hive 2 lacks
    dialect: ansi
    hive: "2.3"
    statements: ["SELECT {d '1582-10-10'}"]
    refused: calendar of Hive 2
  - name: a date in a partition spec
    dialect: ansi
    statements: ["INSERT INTO sales PARTITION (day={d '2024-1-5'}) VALUES (1)"]
    sent: INSERT INTO sales PARTITION (day='2024-01-05') VALUES (1)
  - name: variables stay the server's
    dialect: ansi
    statements: ["SELECT {d '${day}'}, {fn UCASE(${column})} FROM t {limit ${n}}"]
    sent: SELECT DATE '${day}', upper(${column}) FROM t LIMIT ${n}
  - name: Hive 2 takes no typed literal in VALUES
    dialect: ansi
    hive: "2.3"
    statements: ["INSERT INTO t VALUES ({d '2024-01-05'}, X'00')"]
    sent: INSERT INTO t SELECT DATE '2024-01-05', unhex('00')
  - name: no TIME
    dialect: ansi
    statements: ["SELECT {t '12:00:00'}", "SELECT {fn CURTIME()}"]
    refused: Hive has no TIME type

  - name: functions nest, in any case and with comments
    dialect: ansi
    statements:
      - SELECT {fn UCASE({fn IFNULL(a, 'x')})} b, {fn LOG(2)}
      - "SELECT {FN ucase /* c */ ( {fn IfNull(a, -- d\n'x')})}b, {fn log(2)}"
    sent: SELECT upper(coalesce(a, 'x')) b, ln(2)
  - name: markers keep their arguments when they move and repeat
    dialect: ansi
    statements: ["SELECT ?, {fn TIMESTAMPADD(SQL_TSI_WEEK, ?, ?)}, ?"]
    arguments: [1, -2, "2024-01-05", 4]
    sent: >-
      SELECT 1, CAST(IF((-2) IS NULL, NULL, CAST('2024-01-05' AS TIMESTAMP)) +
      array(INTERVAL (7 * coalesce(CAST(-2 AS BIGINT), 0)) DAY)[0] AS TIMESTAMP), 4
  - name: named markers and names
    dialect: sqlserver
    statements: ["SELECT {fn CONCAT(:c, :v)}, {fn LCASE([a b])}, :v"]
    arguments: {v: "$1", c: !name x}
    sent: SELECT concat(`x`, '$1'), lower(`a b`), '$1'
  - name: functions without an exact form
    dialect: ansi
    statements: ["SELECT {fn WEEK(d)}", "SELECT {fn ATAN2(1, 2)}", "SELECT {fn md5(s)}", "SELECT {guid 'x'}"]
    refused: is not translated
  - name: units and types without an exact form
    dialect: ansi
    statements:
      - SELECT {fn TIMESTAMPDIFF(SQL_TSI_MONTH, a, b)}
      - SELECT {fn TIMESTAMPADD(SQL_TSI_FRAC_SECOND, 1, b)}
      - SELECT {fn CONVERT(a, SQL_DECIMAL)}
      - SELECT {fn CONVERT(a, SQL_TIME)}
    refused: has no exact form in Hive for "SQL_
  - name: too few arguments
    dialect: ansi
    statements: ["SELECT {fn LOCATE(a)}"]
    refused: is 2 or 3, not 1
  - name: Hive 4 truncates to no places if their number is a column
    dialect: ansi
    statements: ["SELECT {fn TRUNCATE(a, b)}"]
    refused: constant number of places
  - name: a random value is never written twice
    dialect: ansi
    statements: ["SELECT {fn CHAR(rand() * 9)}", "SELECT {fn CHAR({fn RAND()})}"]
    refused: another value each time
  - name: repetition is bounded
    dialect: ansi
    statements:
      - SELECT {fn FLOOR({fn FLOOR({fn FLOOR({fn FLOOR({fn FLOOR({fn FLOOR(a)})})})})})}
    refused: more than 128 times
  - name: broken escapes
    dialect: ansi
    statements: ["SELECT {fn ABS(1)", "SELECT {fn ABS(1}", "SELECT {fn ABS(1) 2}", "SELECT * FROM {oj a"]
    refused: not understood from here on

  - name: an outer join loses its braces
    dialect: ansi
    statements: ["SELECT * FROM {oj {oj a RIGHT JOIN b ON x = y} FULL JOIN c ON y = z}, {oj d LEFT JOIN e ON v}WHERE w"]
    sent: SELECT * FROM a RIGHT JOIN b ON x = y FULL JOIN c ON y = z, d LEFT JOIN e ON v WHERE w
  - name: an outer join whose braces matter
    dialect: ansi
    statements:
      - SELECT * FROM a, {oj b RIGHT OUTER JOIN c ON x = y}
      - SELECT * FROM a LEFT JOIN {oj b LEFT JOIN c ON x = y} ON z
    refused: put it first in FROM
  - name: a call of the catalog
    dialect: ansi
    statements: ["{call hiveq.session}", "{ CALL hiveq.session() }"]
    sent: CALL hiveq.session()
  - name: other calls
    dialect: ansi
    statements: ["{call p(1)}", "{? = call p(1)}"]
    refused: Hive has no stored procedures

  - name: a value is judged for its column through IFNULL
    dialect: ansi
    statements:
      - INSERT INTO notes SELECT 1, {fn IFNULL(?, 'a')}
      - INSERT INTO notes SELECT 1, {fn UCASE(?)} FETCH FIRST 1 ROW ONLY
      - INSERT INTO notes VALUES (1, CAST(? AS VARCHAR))
      - INSERT INTO notes VALUES (1, {fn CONVERT(?, SQL_VARCHAR)})
    arguments: ["a\nb"]
    refused: makes two rows
  - name: a comparison is made exact inside an escape
    dialect: ansi
    statements: ["SELECT {fn IFNULL(a BETWEEN ? AND 2, b)}"]
    arguments: ["12345678901234567"]
    accepted: true
  - name: dialect hive has no escapes
    statements:
      - SELECT {d '2024-02-30'}, {fn WEEK(d)}, N'a', X'0', CAST(a AS VARCHAR), db.t.c FROM db.t FETCH FIRST ROW ONLY
    unchanged: true
