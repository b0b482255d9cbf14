tables:
  texts: {format: orc, columns: [id int], keys: [p string]}
  ints: {format: orc, columns: [id int], keys: [p int], partitions: [p=007, p=08, p=8]}
  times: {format: orc, columns: [id int], keys: [p timestamp], partitions: ["p=2020-01-01 00%3A00%3A00"]}
  kinds: {format: orc, columns: [id int], keys: [d date, f float, c char(3), "m decimal(5,2)", b boolean]}
  flags: {format: orc, columns: [id int], keys: [p boolean]}
  bytes: {format: orc, columns: [id int], keys: [p binary]}
  ice: {columns: [id int, p string], keys: [p string], properties: {table_type: ICEBERG}}
cases:
  - name: an empty key could not be told from NULL
    statements: &inserts
      - INSERT INTO texts PARTITION (p) VALUES (1, ?)
      - INSERT INTO texts SELECT 1, CAST(? AS STRING)
      - INSERT INTO ints (p) VALUES (?)
    arguments: [""]
    refused: would go to the default partition
  - name: nor could the name of the default partition
    statements: *inserts
    arguments: [__HIVE_DEFAULT_PARTITION__]
    refused: would go to the default partition
  - name: NULL itself is allowed
    statements: *inserts
    arguments: [null]
    accepted: true
  - name: but not under strict writes, where it reads back as a text
    strict: true
    statements: ["INSERT INTO texts PARTITION (p) VALUES (1, ?)"]
    arguments: [null]
    refused: reads back as the text __HIVE_DEFAULT_PARTITION__
  - name: an Iceberg table keeps an empty key
    statements: ["INSERT INTO ice VALUES (1, ?)"]
    arguments: [""]
    accepted: true
  - name: bytes
    statements: ["INSERT INTO bytes VALUES (1, ?)"]
    arguments: [ab]
    refused: hex digits
  - name: Hive 2 has only true
    hive: "2.3"
    statements: ["INSERT INTO flags PARTITION (p) VALUES (1, ?)"]
    arguments: [false]
    refused: back as true
  - name: before Hive 4 the canonical text is sent
    hive: "3.1"
    statements: ["INSERT INTO kinds VALUES (1, ?, ?, ?, ?, ?)"]
    arguments: [!time 2020-01-02T03:04:05Z, 10000000000, a, "1.50", "False"]
    sent: INSERT INTO kinds VALUES (1, '2020-01-02', '1.0E10', 'a  ', '1.5', 'false')
  - name: Hive 2 spells a time as in a static spec
    hive: "2.3"
    statements: ["INSERT INTO times PARTITION (p) SELECT 1, ?"]
    arguments: [!time 2020-01-02T03:04:05Z]
    sent: INSERT INTO times PARTITION (p) SELECT 1, '2020-01-02 03:04:05.0'
  - name: unless that would make a twin
    hive: "2.3"
    statements: ["INSERT INTO times PARTITION (p) SELECT 1, ?"]
    arguments: [!time 2020-01-01T00:00:00Z]
    refused: would be its twin
  - name: a CAST is sent as it is, and so makes none
    hive: "2.3"
    statements: ["INSERT INTO times PARTITION (p) SELECT 1, CAST(? AS TIMESTAMP)"]
    arguments: [!time 2020-01-01T00:00:00Z]
    accepted: true
  - name: a twin that exists already is no reason
    hive: "3.1"
    statements: ["INSERT INTO ints SELECT 1, ?"]
    arguments: ["08"]
    sent: INSERT INTO ints SELECT 1, '8'
  - name: a value that must keep its type must be canonical already
    hive: "3.1"
    statements: ["INSERT INTO ints SELECT 1, x FROM (SELECT ? AS x) q WHERE x > ''"]
    arguments: ["09"]
    refused: the statement has another use for it
  - name: the key of a new table is dynamic too
    statements:
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, ? AS p
      - CREATE TABLE n PARTITIONED BY (p) STORED AS ORC AS SELECT p, a FROM (SELECT ? AS p, 1 AS a) q
    arguments: [""]
    refused: the row would go to the default partition
  - name: unless the value is not what names the partition
    statements:
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT ? AS a, 'x' AS p
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, concat(x, ?) AS p FROM u
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, nullif(?, '') AS p
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, nullif(x, ?) AS p FROM u
      - CREATE TABLE n PARTITIONED BY (p) AS SELECT 1 AS a, if(x = ?, 'none', x) AS p FROM u
    arguments: [""]
    accepted: true
