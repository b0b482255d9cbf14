# How values that have their column's type are sent.
tables:
  plain: {format: orc, columns: [n tinyint, s varchar(5)]}
  lists: {format: orc, columns: [s string, counts array<bigint>]}
  codes: {format: orc, columns: [s string, codes array<char(2)>]}
cases:
  - name: a scalar that fits keeps its plain literal
    statements: ["INSERT INTO plain (n, s) VALUES (?, ?)"]
    arguments: [1, a]
    sent: INSERT INTO plain (n, s) VALUES (1, 'a')
  - name: Hive 4 keeps the type of a nested BIGINT
    statements: ["INSERT INTO lists (s, counts) VALUES (1.10, ?)"]
    arguments: [[1]]
    sent: INSERT INTO lists (s, counts) VALUES (1.10, array(1L))
  - name: Hive 3 cannot compile that after a list of columns
    hive: "3.1"
    statements: ["INSERT INTO lists (s, counts) VALUES (1.10, ?)"]
    arguments: [[1]]
    sent: INSERT INTO lists (s, counts) SELECT 1.10, array(1L)
  - name: without the list it can
    hive: "3.1"
    statements: ["INSERT INTO lists VALUES (1.10, ?)"]
    arguments: [[1]]
    sent: INSERT INTO lists VALUES (1.10, array(1L))
  - name: only VALUES takes DEFAULT
    statements: ["INSERT INTO codes (s, codes) VALUES (default, ?)"]
    arguments: [[a]]
    sent: INSERT INTO codes (s, codes) VALUES (default, array(CAST('a' AS CHAR(2))))
