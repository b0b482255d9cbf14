tables:
  t: {format: orc, columns: [n int, s varchar(5)]}
cases:
  - name: a value gets its column's type
    statements: ["INSERT INTO t VALUES (?, ?), (?, ?)"]
    arguments: ["42", 1, 7, a]
    sent: INSERT INTO t VALUES (42, '1'), (7, 'a')
  - name: so do the cells of rows
    statements: ["INSERT INTO t VALUES ?"]
    arguments: [[["42", 1], [7, a]]]
    sent: INSERT INTO t VALUES (42, '1'), (7, 'a')
  - name: the error names the row, the column and the value
    statements: ["INSERT INTO t VALUES ?"]
    arguments: [[[1, a], [3000000000, b]]]
    refused: "argument 1: row 2, column `n` (INT) of `t`: 3000000000"
