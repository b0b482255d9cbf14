tables:
  commas: {format: text, columns: [n int, s string, b binary], keys: [p string], properties: {field.delim: ","}}
  escaped: {format: text, columns: [s string], properties: {field.delim: ",", escape.delim: "\\"}}
  rest: {format: text, columns: [a string, b string], properties: {field.delim: ",", serialization.last.column.takes.rest: "true"}}
  lists: {format: text, columns: [a array<string>, s string], properties: {collection.delim: ","}}
  blanks: {format: text, columns: [s string], properties: {serialization.null.format: ""}}
  headed: {format: text, columns: [s string], properties: {skip.header.line.count: "1"}}
  days: {format: orc, columns: [d date]}
  floats: {format: orc, columns: [x double], keys: [p int]}
cases:
  - name: a printable separator, through a function
    arguments: ["a,b"]
    refused: the separator ',' cuts a value short
    statements:
      - INSERT INTO commas SELECT n, concat(s, ?), b, p FROM u
      - INSERT INTO commas (s, p) SELECT upper(v), 'p' FROM (SELECT ? AS v) q
      - INSERT INTO rest SELECT concat(a, ?), b FROM u
      - INSERT INTO lists SELECT array(concat(a, ?)), s FROM u
      - FROM (SELECT ? AS v) q INSERT INTO escaped SELECT v INSERT INTO rest SELECT upper(v), 'b'
      - INSERT INTO rest SELECT upper(v), v FROM (SELECT ? AS v) q

  - name: and where it does no harm
    arguments: ["a,b"]
    accepted: true
    statements:
      - INSERT INTO commas SELECT n, s, b, concat(p, ?) FROM u
      - INSERT INTO commas SELECT my_function(?, n), s, b, p FROM u
      - INSERT INTO commas SELECT n, s, encode(concat(s, ?), 'UTF-8'), p FROM u
      - INSERT INTO escaped SELECT concat(s, ?) FROM u
      - INSERT INTO rest SELECT a, concat(b, ?) FROM u
      - INSERT INTO rest SELECT * FROM (SELECT 'a', ?) q
      - INSERT INTO lists SELECT a, concat(s, ?) FROM u
      - INSERT INTO headed SELECT concat(s, ?) FROM u
      - INSERT INTO headed SELECT s FROM u WHERE s = ?

  - name: bytes that become a string
    arguments: [!bytes "a,b"]
    refused: separator
    statements:
      - INSERT INTO commas SELECT n, decode(concat(b, ?), 'UTF-8'), b, p FROM u

  - name: the text of NULL, given back whole
    arguments: [""]
    refused: reads back as NULL
    statements:
      - INSERT INTO blanks SELECT lag(s, 1, ?) OVER (ORDER BY s) FROM u
      - INSERT INTO blanks SELECT max(v) FROM (SELECT ? AS v) q

  - name: and as a part of something else
    arguments: [""]
    accepted: true
    statements:
      - INSERT INTO blanks SELECT concat(s, ?) FROM u
      - INSERT INTO blanks SELECT concat('a', ?)
      - INSERT INTO blanks SELECT regexp_replace(s, 'a', ?) FROM u
      - INSERT INTO blanks SELECT s || v FROM u, (SELECT ? AS v) q

  - name: a day that the format lacks
    arguments: [!date 1582-10-10]
    refused: 5 to 14 October 1582
    statements:
      - INSERT INTO days VALUES (?)
      - INSERT INTO days SELECT greatest(d, ?) FROM u
      - CREATE TABLE n STORED AS PARQUET AS SELECT ? AS d
      - CREATE TABLE n STORED AS AVRO AS SELECT array(?, d) AS a FROM u
      - CREATE MATERIALIZED VIEW n AS SELECT ? AS d FROM u

  - name: and formats that have it
    arguments: [!date 1582-10-10]
    accepted: true
    statements:
      - INSERT INTO days SELECT date_add(?, n) FROM u
      - CREATE TABLE n AS SELECT ? AS d
      - CREATE TABLE n STORED AS ORC TBLPROPERTIES ('orc.proleptic.gregorian'='true') AS SELECT ? AS d
      - CREATE TABLE n STORED BY ICEBERG STORED AS ORC AS SELECT ? AS d

  - name: zeros of both signs in one ORC file
    arguments: [[[0.0, 1], [1.0, 2], [-0.0, 1]]]
    refused: "row 3, column `x`"
    statements: ["INSERT INTO floats VALUES ?"]

  - name: but not in two, or beside another value
    arguments: [[[0.0, 1], [-0.0, 2], [0.0, 3], [-0.0, 3], [null, 3]]]
    accepted: true
    statements: ["INSERT INTO floats VALUES ?"]

  - name: a line break in a new table or a directory
    arguments: ["a\nb"]
    refused: makes two rows
    statements:
      - CREATE TABLE n AS SELECT ?
      - CREATE TEMPORARY TABLE n AS SELECT concat(a, ?) AS a FROM u
      - CREATE TABLE n STORED AS TEXTFILE AS WITH w AS (SELECT ? AS a) SELECT * FROM w
      - CREATE TABLE n ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' AS SELECT ?
      - CREATE TABLE n ROW FORMAT SERDE 'com.example.SerDe' AS SELECT ?
      - CREATE TABLE n STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' OUTPUTFORMAT 'o' AS SELECT ?
      - CREATE MATERIALIZED VIEW n STORED AS TEXTFILE AS SELECT ? AS a FROM u
      - INSERT OVERWRITE DIRECTORY '/d' SELECT ?

  - name: and in one that keeps it
    arguments: ["a\nb"]
    accepted: true
    statements:
      - CREATE VIEW n AS SELECT ? AS a
      - CREATE TABLE n AS SELECT a FROM u WHERE a = ?
      - CREATE TABLE n STORED AS ORC AS SELECT ?
      - CREATE TABLE n STORED AS SEQUENCEFILE AS SELECT ?
      - CREATE TABLE n STORED AS JSONFILE AS SELECT ?
      - CREATE TABLE n STORED AS ${format} AS SELECT ?
      - CREATE TABLE n STORED BY 'com.example.Handler' AS SELECT ?
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, ? AS p
      - CREATE TABLE n ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\' TBLPROPERTIES ('serialization.escape.crlf'='true') AS SELECT ?
      - INSERT OVERWRITE DIRECTORY '/d' STORED AS PARQUET SELECT ?

  - name: the separators of a new table
    arguments: ["a;b"]
    refused: the separator ';'
    statements:
      - CREATE TABLE n ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' AS SELECT ?
      - CREATE TABLE n ROW FORMAT DELIMITED FIELDS TERMINATED BY '\073' AS SELECT ?
      - CREATE TABLE n ROW FORMAT DELIMITED COLLECTION ITEMS TERMINATED BY ';' AS SELECT array(?)
      - CREATE TABLE n ROW FORMAT DELIMITED MAP KEYS TERMINATED BY ';' AS SELECT map(?, 1)
      - CREATE TABLE n TBLPROPERTIES ('field.delim'=';') AS SELECT ?
      - INSERT OVERWRITE LOCAL DIRECTORY '/d' ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' MAP KEYS TERMINATED BY ':' SELECT ?

  - name: Hive 2 has its own name for that of the elements
    hive: "2.3"
    arguments: [["a;b"]]
    refused: the separator ';'
    statements: ["CREATE TABLE n ROW FORMAT DELIMITED COLLECTION ITEMS TERMINATED BY ';' AS SELECT ? AS a"]

  - name: an empty string in a new table
    arguments: [""]
    refused: reads back as
    statements:
      - CREATE TABLE n ROW FORMAT DELIMITED NULL DEFINED AS '' AS SELECT ?
      - CREATE TABLE n AS SELECT array(?)

  - name: a new table that skips its first row
    arguments: [1]
    refused: skip.header.line.count=1
    statements: ["CREATE TABLE n TBLPROPERTIES ('skip.header.line.count'='1') AS SELECT ?"]

  - name: strictness needs a known SerDe
    arguments: [1]
    strict: true
    refused: does not know which values com.example.SerDe gives back
    statements: ["CREATE TABLE n ROW FORMAT SERDE 'com.example.SerDe' AS SELECT ?"]
