tables:
  orders:
    format: orc
    columns: ["id decimal(20,0)", n int, ratio float, code string, seen timestamp with local time zone, "part struct<n:int>"]
    keys: [shop bigint]
  other: {format: orc, columns: [n string, "total decimal(6,2)"]}
  log: {format: orc, columns: [n int]}
cases:
  - name: a query sends most arguments as they are
    statements: ["SELECT 1 FROM orders WHERE n = ? AND id BETWEEN ? AND ? AND ratio BETWEEN ? AND ? AND id IN (?)"]
    arguments: [0.2, "1", "123456789012345", 0.5, 0.123456789012, ["12345678901234567891"]]
    sent: >-
      SELECT 1 FROM orders WHERE n = 0.2D AND id BETWEEN '1' AND '123456789012345'
      AND ratio BETWEEN 0.5D AND 0.123456789012D AND id IN ('12345678901234567891')

  - name: a bound that is a FLOAT's text becomes a DECIMAL
    statements: ["SELECT 1 FROM t WHERE f(x) NOT BETWEEN ? AND ? OR x BETWEEN -1 AND ? OR ? BETWEEN x AND y"]
    arguments: [0.2, 0.5, 0.7, 0.1]
    sent: SELECT 1 FROM t WHERE f(x) NOT BETWEEN 0.2BD AND 0.5BD OR x BETWEEN -1 AND 0.7BD OR 0.1BD BETWEEN x AND y

  - name: but not beside a column, nor beside a number that no DECIMAL holds
    statements: ["SELECT 1 FROM t WHERE x BETWEEN ? AND y OR x BETWEEN ? AND ?"]
    arguments: [0.2, 0.2, 1e300]
    sent: SELECT 1 FROM t WHERE x BETWEEN 0.2D AND y OR x BETWEEN 0.2D AND 1e+300D

  - name: the server picks a string or a DECIMAL by the column's type
    statements: ["SELECT 1 FROM t WHERE NOT ? BETWEEN ? AND ? AND y"]
    arguments: [!name [t, x], "5", "12345678901234567891"]
    sent: >-
      SELECT 1 FROM t WHERE NOT (IF(FALSE, `t`.`x`, 9999999999999999) < IF(FALSE, `t`.`x`, 10000000000000000)
      AND `t`.`x` BETWEEN 5BD AND 12345678901234567891BD
      OR IF(FALSE, `t`.`x`, 9999999999999999) >= IF(FALSE, `t`.`x`, 10000000000000000)
      AND `t`.`x` BETWEEN '5' AND '12345678901234567891') AND y

  - name: on Hive 2 that holds for = too
    hive: "2.3"
    statements: ["SELECT 1 FROM t WHERE x = ?"]
    arguments: ["0.10000000000000000000"]
    sent: >-
      SELECT 1 FROM t WHERE (coalesce(x) BETWEEN '-1e99' AND '+1e99' AND x = CAST(0.1BD AS DECIMAL(20,20))
      OR coalesce(x) NOT BETWEEN '-1e99' AND '+1e99' AND x = '0.10000000000000000000')

  - name: on Hive 3 a list finds a FLOAT, and so does a negative number
    hive: "3.1"
    statements: ["SELECT 1 FROM t WHERE x IN (?) AND x <> ? AND x <> ?"]
    arguments: [[0.2, 0.5], -0.2, 0.2]
    sent: >-
      SELECT 1 FROM t WHERE (x IN (0.2D, 0.5D) OR (x IN (0.20000000298023224D, 0.5D) AND x IN (0.2BD, 0.5BD)))
      AND x <> -0.2BD AND x <> 0.2D

  - name: strings that no one DECIMAL holds stay as they are
    hive: "3.1"
    statements: ["SELECT 1 FROM t WHERE x IN (?)"]
    arguments: [["12345678901234567890123456789012345678", "0.5"]]
    sent: SELECT 1 FROM t WHERE x IN ('12345678901234567890123456789012345678', '0.5')

  - name: a DECIMAL that a vectorized job would round is hidden
    statements: ["DELETE FROM orders WHERE CAST(code AS DECIMAL(38,20)) <=> ?"]
    arguments: ["0.10000000000000000001"]
    sent: >-
      DELETE FROM orders WHERE CAST(code AS DECIMAL(38,20)) <=>
      CAST(concat_ws('', array('0.10000000000000000001')) AS DECIMAL(20,20))

  - name: what is unsafe to repeat or to put in parentheses stays
    statements:
      - >-
        SELECT rand() BETWEEN :a AND :a, (SELECT max(x) FROM u) BETWEEN :a AND :a, y = x BETWEEN :a AND :a,
        x BETWEEN :a AND :a = y, x BETWEEN :a AND :a IS NULL, x BETWEEN :a AND :a ${more}, -x BETWEEN :a AND :a,
        y BETWEEN 1 | 2 AND x BETWEEN :a AND :a FROM t
    arguments: {a: "1234567890123456"}
    sent: >-
      SELECT rand() BETWEEN '1234567890123456' AND '1234567890123456' ,
      (SELECT max(x) FROM u) BETWEEN '1234567890123456' AND '1234567890123456' ,
      y = x BETWEEN '1234567890123456' AND '1234567890123456' ,
      x BETWEEN '1234567890123456' AND '1234567890123456' = y,
      x BETWEEN '1234567890123456' AND '1234567890123456' IS NULL,
      x BETWEEN '1234567890123456' AND '1234567890123456' ${more},
      -x BETWEEN '1234567890123456' AND '1234567890123456' ,
      y BETWEEN 1 | 2 AND x BETWEEN '1234567890123456' AND '1234567890123456' FROM t

  - name: without checks nothing changes
    unchecked: true
    statements: ["DELETE FROM orders WHERE ratio BETWEEN ? AND ? AND n = ?"]
    arguments: [0.2, 0.3, "1"]
    sent: DELETE FROM orders WHERE ratio BETWEEN 0.2D AND 0.3D AND n = '1'

  - name: a CAST gives a query the type
    statements: ["SELECT 1 FROM (SELECT CAST(a AS INT) AS b FROM t) s WHERE b > ? AND CAST(c AS DECIMAL(20,0)) = ?"]
    arguments: [1.5, "12345678901234567891"]
    sent: >-
      SELECT 1 FROM (SELECT CAST(a AS INT) AS b FROM t) s WHERE b > 1 AND CAST(c AS DECIMAL(20,0)) = 12345678901234567891BD

  - name: a write sends each argument as its column's type
    statements: ["DELETE FROM orders WHERE id BETWEEN ? AND ? AND ratio = ? AND code = ? AND shop IN (?) AND part.n = ?"]
    arguments: ["12345678901234567891", "12345678901234567892", 0.2, "007", ["1", "2.0"], "3"]
    sent: >-
      DELETE FROM orders WHERE id BETWEEN 12345678901234567891BD AND 12345678901234567892BD
      AND ratio = 0.20000000298023224D AND code = '007' AND shop IN (1, 2) AND part.n = 3

  - name: a bound that does not fit moves to the next value that does
    statements: ["DELETE FROM orders WHERE n >= :x AND n > :x AND :x > n AND n BETWEEN :low AND :high AND n IN (:x, :one)"]
    arguments: {x: 1.5, low: -1.5, high: .inf, one: 1}
    sent: DELETE FROM orders WHERE n >= 2 AND n > 1 AND 2 > n AND n BETWEEN -1 AND 2147483647 AND n IN (1, 1)

  - name: a number that no value of the column matches
    statements: ["DELETE FROM orders WHERE n = :x OR n < :huge OR n <=> :x OR n NOT IN (:x) OR CASE n WHEN :x THEN TRUE END"]
    arguments: {x: 1.5, huge: "3000000000"}
    sent: >-
      DELETE FROM orders WHERE (n BETWEEN 1 AND 0) OR (n NOT BETWEEN 1 AND 0) OR (coalesce(n BETWEEN 1 AND 0, FALSE))
      OR (n NOT BETWEEN 1 AND 0) OR CASE n WHEN NULL THEN TRUE END

  - name: text is compared with a long number as a DECIMAL
    statements: ["DELETE FROM orders WHERE code IN (?)"]
    arguments: [[9007199254740993, 7]]
    sent: >-
      DELETE FROM orders WHERE (code IN (9007199254740993, 7)
      AND coalesce(CAST(code AS DECIMAL(38,21)) IN (9007199254740993BD, 7BD), TRUE))

  - name: a time is an instant for a column of instants
    statements: ["UPDATE orders SET n = 1 WHERE seen < ?"]
    arguments: [!time "2024-01-31T12:00:00+01:00"]
    sent: UPDATE orders SET n = 1 WHERE seen < CAST('2024-01-31 11:00:00 UTC' AS TIMESTAMP WITH LOCAL TIME ZONE)

  - name: a column is found through aliases, joins and subqueries
    statements:
      - >-
        WITH w AS (SELECT total AS t FROM other) INSERT INTO log SELECT o.n FROM orders o JOIN other ON other.n = :x, w
        WHERE o.n = :x AND t = :x AND EXISTS (SELECT 1 FROM other WHERE n = :x AND shop = :x)
    arguments: {x: "1"}
    sent: >-
      WITH w AS (SELECT total AS t FROM other) INSERT INTO log SELECT o.n FROM orders o JOIN other ON other.n = '1', w
      WHERE o.n = 1 AND t = 1BD AND EXISTS (SELECT 1 FROM other WHERE n = '1' AND shop = 1)

  - name: MERGE sees its target and its source
    statements: ["MERGE INTO orders t USING other s ON t.n = :x AND s.n = :x WHEN MATCHED AND total > :x THEN DELETE"]
    arguments: {x: "1"}
    sent: MERGE INTO orders t USING other s ON t.n = 1 AND s.n = '1' WHEN MATCHED AND total > 1BD THEN DELETE

  - name: a column whose type is not sure is never guessed at
    statements:
      - >-
        INSERT INTO log SELECT CAST(n AS STRING) AS n FROM orders WHERE EXISTS (SELECT 1 FROM unknown WHERE n = :x)
        AND EXISTS (SELECT 1 FROM log l LEFT SEMI JOIN other ON shop = :x) AND n + 1 = :x GROUP BY n HAVING n = :x
    arguments: {x: "1"}
    sent: >-
      INSERT INTO log SELECT CAST(n AS STRING) AS n FROM orders WHERE EXISTS (SELECT 1 FROM unknown WHERE n = '1')
      AND EXISTS (SELECT 1 FROM log l LEFT SEMI JOIN other ON shop = '1') AND n + 1 = '1' GROUP BY n HAVING n = '1'

  - name: a view outlives the types of its tables
    statements: ["CREATE VIEW v AS SELECT 1 FROM orders WHERE n = ?"]
    arguments: ["1"]
    sent: CREATE VIEW v AS SELECT 1 FROM orders WHERE n = '1'
