tables:
  short: {format: orc, columns: [id int, "a,b string", n int], keys: [p string, q string]}
  even: {format: orc, columns: [id int, "a,b string"], keys: [p string]}
  acid: {format: orc, columns: [id int, "a,b string"], properties: {transactional: "true"}}
  log: {format: orc, columns: ["a,b string"], properties: {transactional: "true", transactional_properties: insert_only}}
  notes: {format: text, columns: ["a,b string"]}
cases:
  - name: a dynamic insert would take n for the partition
    statements:
      - INSERT INTO short PARTITION (p, q) VALUES (1, 'x', 77, 'EU', 'a')
      - FROM u INSERT OVERWRITE TABLE short PARTITION (p='EU', q) SELECT *
    refused: take the wrong one for the partition
  - name: also without the clause
    statements: ["INSERT INTO short VALUES (1, ?, 77, 'EU', 'a')"]
    arguments: [x]
    refused: take the wrong one for the partition
  - name: static keys work, and so does a count that comes out right
    statements:
      - INSERT INTO short PARTITION (p='EU', q='a') VALUES (1, ?, 77)
      - INSERT INTO even PARTITION (p) VALUES (1, ?, 'EU')
    arguments: [x]
    accepted: true
  - name: but before Hive 4 such a count spoils the reading of ORC
    hive: "3.1"
    statements: ["INSERT INTO even PARTITION (p='EU') VALUES (1, 'x')"]
    refused: read NULLs from the ORC files
  - name: a full ACID table that has such a column takes no write
    statements:
      - INSERT INTO acid VALUES (1, ?)
      - UPDATE acid SET id = 1, `a,b` = upper(?)
    arguments: ["1"]
    refused: would take the comma for the end of the name
  - name: and none is made
    statements:
      - ALTER TABLE even SET TBLPROPERTIES ('comment'='a', 'transactional'='true')
      - ALTER TABLE log SET TBLPROPERTIES ('transactional_properties'='default')
      - ALTER TABLE even CONVERT TO ACID
      - CREATE TABLE t LIKE acid
      - CREATE TABLE t LIKE even TBLPROPERTIES ('transactional'='true')
      - CREATE TABLE t LIKE notes STORED AS ORC TBLPROPERTIES ('transactional'='true')
    refused: would take the comma for the end of the name
  - name: other tables are, and the column can be renamed
    statements:
      - ALTER TABLE even SET TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')
      - ALTER TABLE acid CHANGE `a,b` ab STRING
      - CREATE TABLE t LIKE even
      - CREATE TABLE t LIKE log
      - CREATE EXTERNAL TABLE t LIKE acid
    unchanged: true
  - name: before Hive 4, LIKE copies no property
    hive: "3.1"
    statements: [CREATE TABLE t LIKE acid]
    unchanged: true
